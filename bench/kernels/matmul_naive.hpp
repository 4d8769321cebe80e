// The twin of matmul_naive.cu.
void matmul_naive(sycl::handler& group, sycl::nd_range<2> space, const float* a, const float* b,
                  float* c, int n) {
  group.parallel_for(space, [=](sycl::nd_item<2> item) {
    int row = item.get_global_id(0);
    int column = item.get_global_id(1);
    if (row >= n || column >= n) return;
    float sum = 0.0f;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
  });
}
