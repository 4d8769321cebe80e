// The kernels that call a program's function objects. The library's launch.cpp gives them their
// arguments. `Name` only makes profiles and messages easier to read.
#pragma once

#include <sycl/group.hpp>

#include <anywarp/single_pass.h>

namespace sycl::detail {

class Unnamed;

template <class Name, class Body>
ANYWARP_KERNEL ANYWARP_PARAMETER(0, Body) void task_kernel(Body body) {
  body();
}

template <class Name, int D, class Body>
ANYWARP_KERNEL ANYWARP_PARAMETER(0, Body) void nd_range_kernel(Body body) {
  body(nd_item<D>());
}

// A range that is too tall or deep for one grid takes several launches.
template <class Name, int D, class Body>
ANYWARP_KERNEL ANYWARP_PARAMETER(0, Body) void range_kernel(Body body, size_t width, size_t height,
                                                            size_t depth, size_t first_y,
                                                            size_t first_z) {
  id<D> place = nd_item<D>().get_global_id() + from_axes<id<D>>(0, first_y, first_z);
  range<D> extent = from_axes<range<D>>(width, height, depth);
  ANYWARP_SYCL_EACH_DIMENSION(if (place[d] >= extent[d]) return);
  body(item<D>(place, extent));
}

// A function object with the reductions that precede it.
template <class Reduction, class Rest>
struct Reducing {
  Reduction reduction;
  Rest rest;
};

// `visit` calls its argument with each item that this work-item is to do.
template <class Body, class Visit, class... Reducers>
void run_reducing(const Body& body, char*, Visit visit, Reducers&... reducers) {
  visit([&](auto place) { body(place, reducers...); });
}
template <class Reduction, class Rest, class Visit, class... Reducers>
void run_reducing(const Reducing<Reduction, Rest>& work, char* record, Visit visit,
                  Reducers&... reducers) {
  work.reduction.gather(
      record, [&](auto& next) { run_reducing(work.rest, record, visit, reducers..., next); });
}

template <class Name, int D, class Work>
ANYWARP_KERNEL ANYWARP_PARAMETER(0, Work) void nd_range_reduction(Work work, char* records,
                                                                  size_t record_bytes) {
  char* record = records + nd_item<D>().get_group_linear_id() * record_bytes;
  run_reducing(work, record, [](auto run) { run(nd_item<D>()); });
}

// A few groups stride through the range, so that there are few partial results.
template <class Name, int D, class Work>
ANYWARP_KERNEL ANYWARP_PARAMETER(0, Work) void range_reduction(Work work, char* records,
                                                               size_t record_bytes, size_t width,
                                                               size_t height, size_t depth) {
  nd_item<1> self;
  range<D> extent = from_axes<range<D>>(width, height, depth);
  run_reducing(work, records + self.get_group(0) * record_bytes, [&](auto run) {
    for (size_t i = self.get_global_id(0); i < extent.size(); i += self.get_global_range(0))
      run(item<D>(place_of(i, extent), extent));
  });
}

template <class Reduction>
ANYWARP_KERNEL ANYWARP_PARAMETER(0, Reduction) void finish_reduction(Reduction reduction,
                                                                     const char* records,
                                                                     size_t record_bytes,
                                                                     size_t groups) {
  reduction.finish(records, record_bytes, groups);
}

}  // namespace sycl::detail
