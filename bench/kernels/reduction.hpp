// The twin of reduction.cu.
void reduction(sycl::handler& group, sycl::nd_range<1> space, const float* in, float* sums, int n) {
  sycl::local_accessor<float> partial(256, group);
  group.parallel_for(space, [=](sycl::nd_item<1> item) {
    int t = item.get_local_id(0);
    int i = item.get_global_id(0);
    partial[t] = i < n ? in[i] : 0.0f;
    sycl::group_barrier(item.get_group());
    for (int step = item.get_local_range(0) / 2; step > 0; step >>= 1) {
      if (t < step) partial[t] += partial[t + step];
      sycl::group_barrier(item.get_group());
    }
    if (t == 0) sums[item.get_group(0)] = partial[0];
  });
}
