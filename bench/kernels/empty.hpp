// The twin of empty.cu.
void empty(sycl::handler& group, sycl::nd_range<1> space) {
  group.parallel_for(space, [=](sycl::nd_item<1>) {});
}
