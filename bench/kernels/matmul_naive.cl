KERNEL matmul_naive(global const float* a, global const float* b, global float* c, int n) {
  INDEX row = get_global_id(1);
  INDEX column = get_global_id(0);
  if (row >= n || column >= n) return;
  float sum = 0.0f;
  for (INDEX k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}
