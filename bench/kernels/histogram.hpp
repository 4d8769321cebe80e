// The twin of histogram.cu.
template <sycl::memory_scope kScope>
using Counter = sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, kScope>;

void histogram(sycl::handler& group, sycl::nd_range<1> space, const unsigned char* data,
               unsigned* bins, int n) {
  sycl::local_accessor<unsigned> counts(256, group);
  group.parallel_for(space, [=](sycl::nd_item<1> item) {
    int t = item.get_local_id(0);
    counts[t] = 0;
    sycl::group_barrier(item.get_group());
    for (int i = item.get_global_id(0); i < n; i += item.get_global_range(0))
      Counter<sycl::memory_scope::work_group>(counts[data[i]])++;
    sycl::group_barrier(item.get_group());
    Counter<sycl::memory_scope::device>(bins[t]) += counts[t];
  });
}
