// A group moves a run of elements between memory and its work-items.
#pragma once

#include <sycl/detail/elementwise.hpp>
#include <sycl/group.hpp>
#include <sycl/span.hpp>

#define SYCL_EXT_ONEAPI_GROUP_LOAD_STORE 1

namespace sycl::ext::oneapi::experimental {

inline constexpr struct data_placement_blocked_t {
} data_placement_blocked;
inline constexpr struct data_placement_striped_t {
} data_placement_striped;
inline constexpr struct contiguous_memory_t {
} contiguous_memory;
inline constexpr struct full_group_t {
} full_group;

template <class... Given>
struct properties {
  constexpr properties(Given...) {}

  // Where a work-item's element lies, if each has `count`.
  template <class Group>
  static size_t place(Group group, size_t element, size_t count) {
    size_t own = group.get_local_linear_id();
    return (std::is_same_v<Given, data_placement_striped_t> || ...)
               ? element * group.get_local_linear_range() + own
               : own * count + element;
  }
};

// `to` is a scalar, a vec or a span. The barriers let the memory be used at once before and after.
template <class Group, class In, class Out, class... Given>
void group_load(Group group, In from, Out&& to, properties<Given...> how = {}) {
  group_barrier(group);
  if constexpr (detail::is_number<std::decay_t<Out>>) {
    to = from[how.place(group, 0, 1)];
  } else {
    for (size_t i = 0; i < to.size(); i++) to[i] = from[how.place(group, i, to.size())];
  }
  group_barrier(group);
}

template <class Group, class In, class Out, class... Given>
void group_store(Group group, const In& from, Out to, properties<Given...> how = {}) {
  group_barrier(group);
  if constexpr (detail::is_number<In>) {
    to[how.place(group, 0, 1)] = from;
  } else {
    for (size_t i = 0; i < from.size(); i++) to[how.place(group, i, from.size())] = from[i];
  }
  group_barrier(group);
}

}  // namespace sycl::ext::oneapi::experimental
