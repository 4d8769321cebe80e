// A work-item's place in an nd_range. A work-group is a block, and a sub-group is a warp.
#pragma once

#include <sycl/access.hpp>
#include <sycl/multi_ptr.hpp>
#include <sycl/range.hpp>

#include <anywarp/single_pass.h>

namespace sycl {
namespace detail {

inline constexpr unsigned kLanes = 32, kAllLanes = ~0u;

#define ANYWARP_SYCL_GEOMETRY(name, Result)                                     \
  template <int D>                                                              \
  Result<D> name() {                                                            \
    return from_axes<Result<D>>(__anywarp_##name##_x(), __anywarp_##name##_y(), \
                                __anywarp_##name##_z());                        \
  }
ANYWARP_SYCL_GEOMETRY(thread, id)
ANYWARP_SYCL_GEOMETRY(block, id)
ANYWARP_SYCL_GEOMETRY(block_size, range)
ANYWARP_SYCL_GEOMETRY(grid_size, range)
#undef ANYWARP_SYCL_GEOMETRY

inline unsigned threads_in_block() {
  return __anywarp_block_size_x() * __anywarp_block_size_y() * __anywarp_block_size_z();
}
inline unsigned thread_in_block() {
  unsigned row = __anywarp_thread_z() * __anywarp_block_size_y() + __anywarp_thread_y();
  return row * __anywarp_block_size_x() + __anywarp_thread_x();
}

}  // namespace detail

inline void atomic_fence(memory_order order, memory_scope scope) {
  if (order == memory_order::relaxed) return;
  if (!anywarp::is_device()) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
  } else if (scope == memory_scope::system) {
    __anywarp_fence_system();
  } else if (scope == memory_scope::device) {
    __anywarp_fence_device();
  } else {
    __anywarp_fence_block();
  }
}

class sub_group {
 public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  unsigned get_local_linear_id() const { return detail::thread_in_block() % detail::kLanes; }
  unsigned get_group_linear_id() const { return detail::thread_in_block() / detail::kLanes; }
  unsigned get_group_linear_range() const {
    return (detail::threads_in_block() + detail::kLanes - 1) / detail::kLanes;
  }
  unsigned get_local_linear_range() const {
    unsigned left = detail::threads_in_block() - get_group_linear_id() * detail::kLanes;
    return are_all_full() || left > detail::kLanes ? detail::kLanes : left;
  }
  id<1> get_local_id() const { return get_local_linear_id(); }
  id<1> get_group_id() const { return get_group_linear_id(); }
  range<1> get_local_range() const { return get_local_linear_range(); }
  range<1> get_group_range() const { return get_group_linear_range(); }
  range<1> get_max_local_range() const { return detail::kLanes; }
  bool leader() const { return get_local_linear_id() == 0; }
  void barrier(access::fence_space = {}) const { __anywarp_sync_warp(detail::kAllLanes); }

  // Nearly always a constant, by the time a kernel is compiled.
  static bool are_all_full() { return detail::threads_in_block() % detail::kLanes == 0; }

  friend bool operator==(sub_group, sub_group) { return true; }
  friend bool operator!=(sub_group, sub_group) { return false; }
};

class device_event {
 public:
  void wait() const { __anywarp_barrier(); }
};

namespace detail {

// What `group` and `nd_item` share.
template <int D>
class InGroup {
 public:
  static constexpr int dimensions = D;

  id<D> get_local_id() const { return thread<D>(); }
  size_t get_local_id(int dimension) const { return get_local_id()[dimension]; }
  range<D> get_local_range() const { return block_size<D>(); }
  size_t get_local_range(int dimension) const { return get_local_range()[dimension]; }
  range<D> get_group_range() const { return grid_size<D>(); }
  size_t get_group_range(int dimension) const { return get_group_range()[dimension]; }
  range<D> get_global_range() const { return get_group_range() * get_local_range(); }
  size_t get_global_range(int dimension) const { return get_global_range()[dimension]; }
  size_t get_local_linear_id() const { return linear(thread<D>(), block_size<D>()); }
  size_t get_group_linear_id() const { return linear(block<D>(), grid_size<D>()); }

  // The stride applies to the side that is in global memory.
  template <class To, class From>
  device_event async_work_group_copy(To to, From from, size_t count, size_t stride = 1) const {
    constexpr bool kGathers = To::address_space == access::address_space::local_space;
    for (size_t i = thread_in_block(); i < count; i += threads_in_block())
      to.get()[kGathers ? i : i * stride] = from.get()[kGathers ? i * stride : i];
    return {};
  }
  template <class... Events>
  void wait_for(Events...) const {
    __anywarp_barrier();
  }
  template <access_mode = access_mode::read_write>
  void mem_fence(access::fence_space = {}) const {
    __anywarp_fence_block();
  }

  friend bool operator==(InGroup, InGroup) { return true; }
  friend bool operator!=(InGroup, InGroup) { return false; }
};

}  // namespace detail

template <int D = 1>
class group : public detail::InGroup<D> {
 public:
  using id_type = id<D>;
  using range_type = range<D>;
  using linear_id_type = size_t;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  id<D> get_group_id() const { return detail::block<D>(); }
  size_t get_group_id(int dimension) const { return get_group_id()[dimension]; }
  size_t operator[](int dimension) const { return get_group_id(dimension); }
  range<D> get_max_local_range() const { return this->get_local_range(); }
  size_t get_group_linear_range() const { return this->get_group_range().size(); }
  size_t get_local_linear_range() const { return this->get_local_range().size(); }
  bool leader() const { return this->get_local_linear_id() == 0; }

  id<D> get_id() const { return get_group_id(); }
  size_t get_id(int dimension) const { return get_group_id(dimension); }
  size_t get_linear_id() const { return this->get_group_linear_id(); }
};

template <int D = 1>
class nd_item : public detail::InGroup<D> {
 public:
  id<D> get_global_id() const {
    return detail::block<D>() * id<D>(this->get_local_range()) + this->get_local_id();
  }
  size_t get_global_id(int dimension) const { return get_global_id()[dimension]; }
  size_t get_global_linear_id() const {
    return detail::linear(get_global_id(), this->get_global_range());
  }
  group<D> get_group() const { return {}; }
  size_t get_group(int dimension) const { return detail::block<D>()[dimension]; }
  sub_group get_sub_group() const { return {}; }
  nd_range<D> get_nd_range() const { return {this->get_global_range(), this->get_local_range()}; }
  id<D> get_offset() const { return {}; }
  void barrier(access::fence_space = {}) const { __anywarp_barrier(); }
};

template <class T>
struct is_group : std::is_same<T, sub_group> {};
template <int D>
struct is_group<group<D>> : std::true_type {};
template <class T>
inline constexpr bool is_group_v = is_group<T>::value;

template <class Group, detail::Require<is_group_v<Group>> = 0>
void group_barrier(Group, memory_scope scope = Group::fence_scope) {
  if (scope > memory_scope::work_group) atomic_fence(memory_order::acq_rel, scope);
  if constexpr (std::is_same_v<Group, sub_group>) {
    if (scope == memory_scope::work_group) __anywarp_fence_block();
    __anywarp_sync_warp(detail::kAllLanes);
  } else {
    __anywarp_barrier();
  }
}

}  // namespace sycl
