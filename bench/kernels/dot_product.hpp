// The twin of dot_product.cu.
void dot_product(sycl::handler& group, sycl::nd_range<1> space, const float* a, const float* b,
                 float* sums, int n) {
  sycl::local_accessor<float> partial(256, group);
  group.parallel_for(space, [=](sycl::nd_item<1> item) {
    int t = item.get_local_id(0);
    float sum = 0.0f;
    for (int i = item.get_global_id(0); i < n; i += item.get_global_range(0)) sum += a[i] * b[i];
    partial[t] = sum;
    sycl::group_barrier(item.get_group());
    for (int step = item.get_local_range(0) / 2; step > 0; step >>= 1) {
      if (t < step) partial[t] += partial[t + step];
      sycl::group_barrier(item.get_group());
    }
    if (t == 0) sums[item.get_group(0)] = partial[0];
  });
}
