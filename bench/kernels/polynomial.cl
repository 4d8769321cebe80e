KERNEL polynomial(global const float* coefficients, global const float* in, global float* out,
                  int n) {
  INDEX i = get_global_id(0);
  if (i >= n) return;
  float x = in[i], sum = 0.0f;
  for (int k = 0; k < 64; k++) sum = sum * x + coefficients[k];
  out[i] = sum;
}
