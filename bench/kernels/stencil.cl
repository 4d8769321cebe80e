KERNEL stencil(global const float* in, global float* out, float rate, int n) {
  INDEX x = get_global_id(0);
  INDEX y = get_global_id(1);
  if (x >= n || y >= n) return;
  INDEX i = y * n + x;
  float value = in[i];
  if (x > 0 && x < n - 1 && y > 0 && y < n - 1)
    value += rate * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] - 4.0f * value);
  out[i] = value;
}
