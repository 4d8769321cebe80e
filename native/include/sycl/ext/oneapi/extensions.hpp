// The oneAPI extensions that programs use most.
#pragma once

#include <sycl/ext/oneapi/experimental/group_load_store.hpp>
#include <sycl/group.hpp>
#include <sycl/properties.hpp>

#include <anywarp/single_pass.h>

#include <cstdio>
#include <new>

#define SYCL_EXT_ONEAPI_LOCAL_MEMORY 1
#define SYCL_EXT_ONEAPI_FREE_FUNCTION_QUERIES 1
#define SYCL_EXT_ONEAPI_ENQUEUE_BARRIER 1
#define SYCL_EXT_ONEAPI_CLOCK 1

namespace sycl::ext::oneapi {

namespace property::queue {
using discard_events = detail::Property<detail::PropertyName::hint>;
using priority_low = discard_events;
using priority_normal = discard_events;
using priority_high = discard_events;
}  // namespace property::queue

namespace this_work_item {
template <int D>
nd_item<D> get_nd_item() {
  return {};
}
template <int D>
group<D> get_work_group() {
  return {};
}
inline sub_group get_sub_group() { return {}; }
}  // namespace this_work_item

namespace {

// Each place in the source that asks for group-local memory gets an object of its own.
template <int kPlace>
struct local_memory_at {
  template <class T, class Group>
  static local_ptr<T> for_overwrite(Group) {
    alignas(T) static ANYWARP_SHARED char bytes[sizeof(T)];
    return reinterpret_cast<T*>(bytes);
  }

  template <class T, class Group, class... Arguments>
  static local_ptr<T> initialised(Group group, Arguments&&... arguments) {
    local_ptr<T> object = for_overwrite<T>(group);
    if (group.leader()) {
      if constexpr (std::is_constructible_v<T, Arguments...> && !std::is_array_v<T>) {
        new (object.get()) T(std::forward<Arguments>(arguments)...);
      } else {
        new (object.get()) T{std::forward<Arguments>(arguments)...};
      }
    }
    group_barrier(group);
    return object;
  }
};

}  // namespace

#define group_local_memory local_memory_at<__COUNTER__>::initialised
#define group_local_memory_for_overwrite local_memory_at<__COUNTER__>::for_overwrite

namespace experimental {

using std::printf;

enum class clock_scope { sub_group, work_group, device };

template <clock_scope kScope = clock_scope::sub_group>
std::uint64_t clock() {
  static_assert(kScope != clock_scope::device, "each multiprocessor has a clock of its own");
  return __anywarp_clock();
}

namespace cuda {
template <class T>
T ldg(const T* from) {
  return *from;
}
}  // namespace cuda

}  // namespace experimental
}  // namespace sycl::ext::oneapi
