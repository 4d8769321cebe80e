// What all the SYCL headers use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

// Defined in libanywarp_sycl, which keeps the host's side out of every program's compilation.
#define ANYWARP_SYCL_LIBRARY __attribute__((visibility("default")))

namespace sycl {

using std::size_t;
using byte = std::uint8_t;

template <class To, class From>
constexpr To bit_cast(const From& from) noexcept {
  return __builtin_bit_cast(To, from);
}

template <class T>
struct is_device_copyable : std::is_trivially_copyable<T> {};
template <class T>
inline constexpr bool is_device_copyable_v = is_device_copyable<T>::value;

namespace detail {

template <bool kCondition>
using Require = std::enable_if_t<kCondition, int>;

// Keeps a parameter out of template argument deduction.
template <class T>
using Exactly = std::enable_if_t<true, T>;

// For the classes whose copies all stand for one object.
#define ANYWARP_SYCL_REFERENCE(Class, member)                                             \
  friend bool operator==(const Class& a, const Class& b) { return a.member == b.member; } \
  friend bool operator!=(const Class& a, const Class& b) { return a.member != b.member; } \
  friend struct std::hash<Class>

#define ANYWARP_SYCL_HASH(Class, address)                                         \
  template <>                                                                     \
  struct std::hash<sycl::Class> {                                                 \
    size_t operator()(const sycl::Class& of) const { return size_t(of.address); } \
  }

}  // namespace detail
}  // namespace sycl
