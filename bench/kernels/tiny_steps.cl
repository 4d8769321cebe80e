KERNEL tiny_steps(global const float* in, global float* out, int n) {
  INDEX i = get_global_id(0);
  if (i < n) out[i] = 2.0f * in[i] + 1.0f;
}
