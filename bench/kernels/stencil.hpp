// The twin of stencil.cu.
void stencil(sycl::handler& group, sycl::nd_range<2> space, const float* in, float* out, float rate,
             int n) {
  group.parallel_for(space, [=](sycl::nd_item<2> item) {
    int x = item.get_global_id(1);
    int y = item.get_global_id(0);
    if (x >= n || y >= n) return;
    int i = y * n + x;
    float value = in[i];
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1)
      value += rate * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] - 4.0f * value);
    out[i] = value;
  });
}
