// Memory that the work-items of a group share.
#pragma once

#include <sycl/buffer.hpp>
#include <sycl/detail/view.hpp>
#include <sycl/handler.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {
namespace detail {

inline char* local_memory() {
  alignas(kLocalAlignment) extern ANYWARP_SHARED char anywarp_local_memory[];
  return anywarp_local_memory;
}

}  // namespace detail

template <class T, int D = 1>
class local_accessor : public detail::View<local_accessor<T, D>, T, D> {
  static_assert(alignof(T) <= detail::kLocalAlignment, "local memory is not aligned so far");
  using Extent = range<detail::stored(D)>;

 public:
  template <access::decorated kDecorated>
  using accessor_ptr = local_ptr<T, kDecorated>;

  local_accessor() = default;
  local_accessor(Extent extent, handler& group, const property_list& = {})
      : offset_(group.reserve_local(extent.size(), sizeof(T), alignof(T))) {
    this->extent_ = extent;
  }
  template <int N = D, detail::Require<N == 0> = 0>
  local_accessor(handler& group, const property_list& = {}) : local_accessor(1, group) {}
  template <class U, detail::Require<std::is_same_v<const U, T>> = 0>
  local_accessor(const local_accessor<U, D>& other) : offset_(other.offset_) {
    this->extent_ = other.get_range();
  }
  ANYWARP_SYCL_ASSIGN_ELEMENT(local_accessor, T, D)

  void swap(local_accessor& other) { std::swap(*this, other); }
  template <access::decorated kDecorated>
  accessor_ptr<kDecorated> get_multi_ptr() const noexcept {
    return first_element();
  }
  local_ptr<T> get_pointer() const noexcept { return first_element(); }

  T* first_element() const {
    if (anywarp::is_device()) return reinterpret_cast<T*>(detail::local_memory() + offset_);
    return nullptr;
  }
  Extent whole_range() const { return this->extent_; }

 private:
  template <class, int>
  friend class local_accessor;

  unsigned offset_ = 0;
};

// SYCL 1.2.1's name for it.
template <class T, int D, access_mode kMode, access::placeholder kAny>
class accessor<T, D, kMode, target::local, kAny> : public local_accessor<T, D> {
 public:
  using local_accessor<T, D>::local_accessor;
};

}  // namespace sycl
