// sycl::stream, printf, and loads and stores by a group.
#include <sycl/sycl.hpp>

namespace extension = sycl::ext::oneapi::experimental;

struct Point {
  int x;
};
const sycl::stream& operator<<(const sycl::stream& to, Point point) {
  return to << "x=" << point.x;
}

int main() {
  sycl::queue queue;
  int* numbers = sycl::malloc_device<int>(4, queue);
  queue.copy(std::array{1, 2, 3, 4}.data(), numbers, 4).wait();
  queue.submit([&](sycl::handler& group) {
    sycl::stream out(1024, 256, group);
    group.parallel_for(sycl::nd_range<1>(2, 2), [=](sycl::nd_item<1> item) {
      sycl::int2 own;
      extension::group_load(item.get_group(), numbers, own,
                            extension::properties{extension::data_placement_striped});
      extension::group_store(item.get_group(), own, numbers);
      out << "item " << item.get_global_id() << " has " << own << ' ' << 0.5f << "%" << sycl::endl;
      item.barrier();
      if (item.get_group().leader()) {
        out << "at " << Point{-1} << "!\n";
        extension::printf("%d %.1f\n", numbers[1], 2.5f);
      }
    });
  });
  queue.wait();
}
