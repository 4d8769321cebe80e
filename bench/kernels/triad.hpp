// The twin of triad.cu.
void triad(sycl::handler& group, sycl::nd_range<1> space, const float* b, const float* c, float* a,
           float scale, int n) {
  group.parallel_for(space, [=](sycl::nd_item<1> item) {
    int i = item.get_global_id(0);
    if (i < n) a[i] = b[i] + scale * c[i];
  });
}
