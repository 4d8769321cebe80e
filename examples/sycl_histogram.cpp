// Counts the last digits of a million squares. Each work-group counts in its own memory first.
#include <sycl/sycl.hpp>

template <sycl::memory_scope kScope>
using Counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, kScope>;

int main() {
  sycl::queue queue;
  std::vector<int> counts(10);
  {
    sycl::buffer totals(counts);
    queue.submit([&](sycl::handler& group) {
      sycl::accessor all(totals, group);
      sycl::local_accessor<int> own(10, group);
      group.parallel_for(sycl::nd_range<1>(1'000'000, 250), [=](sycl::nd_item<1> item) {
        size_t number = item.get_global_id(0), digit = item.get_local_id(0);
        if (digit < 10) own[digit] = 0;
        sycl::group_barrier(item.get_group());
        Counter<sycl::memory_scope::work_group>(own[number * number % 10])++;
        sycl::group_barrier(item.get_group());
        if (digit < 10) Counter<sycl::memory_scope::device>(all[digit]) += own[digit];
      });
    });
  }  // The buffer waits for the kernel, and writes the counts back.
  for (int digit = 0; digit < 10; digit++) printf("%d: %d\n", digit, counts[digit]);
}
