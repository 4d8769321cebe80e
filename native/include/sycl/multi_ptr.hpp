// Pointers that name an address space. The compiler finds the space itself, so they are plain.
#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/basics.hpp>

#include <anywarp/single_pass.h>

#include <iterator>

namespace sycl {

template <class T>
struct remove_decoration {
  using type = T;
};
template <class T>
using remove_decoration_t = T;

template <class T, access::address_space kSpace,
          access::decorated kDecorated = access::decorated::legacy>
class multi_ptr {
 public:
  static constexpr bool is_decorated = kDecorated == access::decorated::yes;
  static constexpr access::address_space address_space = kSpace;
  using value_type = T;
  using element_type = T;
  using pointer = T*;
  using reference = std::add_lvalue_reference_t<T>;
  using iterator_category = std::random_access_iterator_tag;
  using difference_type = std::ptrdiff_t;

  multi_ptr() = default;
  multi_ptr(T* pointer) : pointer_(pointer) {}
  template <
      class U, access::address_space kFrom, access::decorated kOther,
      detail::Require<std::is_convertible_v<U*, T*> &&
                      (kFrom == kSpace || kSpace == access::address_space::generic_space)> = 0>
  multi_ptr(multi_ptr<U, kFrom, kOther> other) : pointer_(other.get()) {}
  template <class U, access::decorated kOther,
            detail::Require<std::is_void_v<U> && !std::is_void_v<T>> = 0>
  explicit multi_ptr(multi_ptr<U, kSpace, kOther> other) : pointer_(static_cast<T*>(other.get())) {}
  template <class Accessor, class = typename Accessor::template accessor_ptr<kDecorated>>
  multi_ptr(const Accessor& accessor)
      : pointer_(accessor.template get_multi_ptr<kDecorated>().get()) {}

  T* get() const { return pointer_; }
  T* get_raw() const { return pointer_; }
  T* get_decorated() const { return pointer_; }
  // It also gives subscripts and comparisons.
  operator T*() const { return pointer_; }
  reference operator*() const { return *pointer_; }
  T* operator->() const { return pointer_; }
  void prefetch(size_t) const {}

  multi_ptr& operator+=(difference_type count) { return pointer_ += count, *this; }
  multi_ptr& operator-=(difference_type count) { return pointer_ -= count, *this; }
  multi_ptr& operator++() { return *this += 1; }
  multi_ptr& operator--() { return *this -= 1; }
  multi_ptr operator++(int) { return pointer_++; }
  multi_ptr operator--(int) { return pointer_--; }
  template <class Count, detail::Require<std::is_convertible_v<Count, difference_type>> = 0>
  multi_ptr operator+(Count count) const {
    return pointer_ + count;
  }
  template <class Count, detail::Require<std::is_convertible_v<Count, difference_type>> = 0>
  multi_ptr operator-(Count count) const {
    return pointer_ - count;
  }

 private:
  T* pointer_ = nullptr;
};

// Null if the pointer is into another space.
template <access::address_space kSpace, access::decorated kDecorated, class T>
multi_ptr<T, kSpace, kDecorated> address_space_cast(T* pointer) {
  using Space = access::address_space;
  if (anywarp::is_device() && kSpace != Space::generic_space && kSpace != Space::constant_space) {
    const void* address = const_cast<const std::remove_cv_t<T>*>(pointer);
    Space found = __anywarp_is_shared(address)    ? Space::local_space
                  : __anywarp_is_private(address) ? Space::private_space
                                                  : Space::global_space;
    if (found != kSpace) return {};
  }
  return pointer;
}

template <class T, access::address_space kSpace,
          access::decorated kDecorated = access::decorated::legacy>
multi_ptr<T, kSpace, kDecorated> make_ptr(T* pointer) {
  return pointer;
}

#define ANYWARP_SYCL_POINTERS(space)                                                  \
  template <class T, access::decorated kDecorated = access::decorated::legacy>        \
  using space##_ptr = multi_ptr<T, access::address_space::space##_space, kDecorated>; \
  template <class T>                                                                  \
  using raw_##space##_ptr = space##_ptr<T, access::decorated::no>;                    \
  template <class T>                                                                  \
  using decorated_##space##_ptr = space##_ptr<T, access::decorated::yes>
ANYWARP_SYCL_POINTERS(global);
ANYWARP_SYCL_POINTERS(local);
ANYWARP_SYCL_POINTERS(constant);
ANYWARP_SYCL_POINTERS(private);
ANYWARP_SYCL_POINTERS(generic);
#undef ANYWARP_SYCL_POINTERS

}  // namespace sycl
