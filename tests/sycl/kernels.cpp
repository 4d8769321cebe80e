// Kernels over ranges, and reductions.
#include "checks.hpp"

using namespace sycl;

void everyItemRunsOnce(queue& queue) {
  // The last two need more than one grid.
  for (range<3> extent : {range(3, 5, 7), range(0, 4, 4), range(1, 65536 * 256 + 3, 1),
                          range(65536 * 64 + 3, 1, 1)}) {
    size_t count = extent.size();
    auto* marks = malloc_device<unsigned char>(count + 1, queue);
    queue.memset(marks, 0, count + 1).wait();
    queue.parallel_for<class Mark>(extent, [=](item<3> place) { marks[place.get_linear_id()]++; });
    std::vector<unsigned char> found = fetch(queue, marks, count + 1);
    EXPECT(size_t(std::count(found.begin(), found.end(), 1)) == count && found.back() == 0);
    free(marks, queue);
  }
}

struct Interval {
  int low, high;
};

void reductionsCombine(queue& queue) {
  int* numbers = malloc_device<int>(5, queue);
  Interval wide = {-7, 2}, *interval = malloc_device<Interval>(1, queue);
  queue.fill(numbers, 10, 5), queue.copy(&wide, interval, 1), queue.wait();
  auto hull = [](Interval a, Interval b) {
    return Interval{min(a.low, b.low), max(a.high, b.high)};
  };
  property_list afresh{property::reduction::initialize_to_identity()};
  auto run = [&](range<2> extent) {
    queue.parallel_for(
        extent, reduction(numbers, plus<>()), reduction(numbers + 1, maximum<>(), afresh),
        reduction(span<int, 3>(numbers + 2, 3), plus<>()), reduction(interval, hull),
        [](item<2> place, auto& sum, auto& most, auto& bins, auto& seen) {
          int i = place.get_linear_id();
          sum += place[0], most.combine(-1 - i), ++bins[i % 3], seen.combine({i + 5, i});
        });
    return fetch(queue, numbers, 5);
  };
  EXPECT(run({100, 51}) == std::vector{10 + 4950 * 51, -1, 1710, 1710, 1710});
  EXPECT(run({0, 51}) == std::vector{10 + 4950 * 51, INT_MIN, 1710, 1710, 1710});
  Interval found = fetch(queue, interval, 1)[0];
  EXPECT(found.low == -7 && found.high == 5099);
  free(numbers, queue), free(interval, queue);

  float product = 3;
  {
    buffer<float> result(&product, 1);
    queue.submit([&](handler& group) {
      group.parallel_for(
          nd_range<1>(600 * 33, 33), reduction(result, group, 1, multiplies<float>()),
          [](nd_item<1> item, auto& total) { total *= item.get_global_id(0) % 2000 ? 1 : 2; });
    });
  }
  EXPECT(product == 3 * 1024);
}

int main() {
  queue queue;
  everyItemRunsOnce(queue);
  reductionsCombine(queue);
  return verdict();
}
