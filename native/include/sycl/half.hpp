// IEEE 754's binary16. Arithmetic is done in float, which has bits enough to round twice.
#pragma once

#include <sycl/detail/basics.hpp>

#include <anywarp/single_pass.h>

#include <functional>
#include <iosfwd>
#include <limits>
#include <utility>

namespace sycl {
namespace detail {

// The host's compiler library may lack these conversions.
ANYWARP_SYCL_LIBRARY __attribute__((const)) std::uint16_t half_from(float value) noexcept;
ANYWARP_SYCL_LIBRARY __attribute__((const)) float half_to_float(std::uint16_t bits) noexcept;

// A float that rounds as the value would. Integers that it cannot hold overflow anyway.
template <class T>
constexpr float stand_in(T value) {
  float nearest = float(value);
  if constexpr (std::is_floating_point_v<T> && sizeof(T) > sizeof(float)) {
    bool grew = value < 0 ? nearest < value : nearest > value;
    return bit_cast<float>((bit_cast<unsigned>(nearest) - grew) | (nearest != value));
  }
  return nearest;
}

}  // namespace detail

class half {
  template <class T>
  using IfNumber = detail::Require<std::is_arithmetic_v<T>>;
  template <class T>
  using With = std::conditional_t<std::is_integral_v<T>, half, T>;

 public:
  half() = default;
  template <class T, IfNumber<T> = 0>
  constexpr half(T value) : bits_(round(detail::stand_in(value))) {}
  static constexpr half from_bits(std::uint16_t bits) { return bit_cast<half>(bits); }

  constexpr operator float() const {
    if (__builtin_is_constant_evaluated()) return bit_cast<_Float16>(bits_);
    if (anywarp::is_device()) return bit_cast<_Float16>(bits_);
    return detail::half_to_float(bits_);
  }

#define ANYWARP_SYCL_ARITHMETIC(op)                                                  \
  friend constexpr half operator op(half a, half b) { return float(a) op float(b); } \
  template <class T, IfNumber<T> = 0>                                                \
  friend constexpr With<T> operator op(half a, T b) {                                \
    return With<T>(a) op With<T>(b);                                                 \
  }                                                                                  \
  template <class T, IfNumber<T> = 0>                                                \
  friend constexpr With<T> operator op(T a, half b) {                                \
    return With<T>(a) op With<T>(b);                                                 \
  }                                                                                  \
  template <class T>                                                                 \
  constexpr half& operator op## = (const T& other) {                                 \
    return *this = *this op other;                                                   \
  }
  ANYWARP_SYCL_ARITHMETIC(+)
  ANYWARP_SYCL_ARITHMETIC(-)
  ANYWARP_SYCL_ARITHMETIC(*)
  ANYWARP_SYCL_ARITHMETIC(/)
#undef ANYWARP_SYCL_ARITHMETIC

  constexpr half operator+() const { return *this; }
  constexpr half operator-() const { return from_bits(bits_ ^ 0x8000); }
  half& operator++() { return *this += 1; }
  half& operator--() { return *this -= 1; }
  half operator++(int) { return std::exchange(*this, *this + 1); }
  half operator--(int) { return std::exchange(*this, *this - 1); }

  template <class Letter, class Traits>
  friend auto& operator>>(std::basic_istream<Letter, Traits>& from, half& value) {
    if (double read; from >> read) value = read;
    return from;
  }

 private:
  static constexpr std::uint16_t round(float value) {
    if (__builtin_is_constant_evaluated()) return bit_cast<std::uint16_t>(_Float16(value));
    if (anywarp::is_device()) return bit_cast<std::uint16_t>(_Float16(value));
    return detail::half_from(value);
  }

  std::uint16_t bits_;
};

namespace detail {

template <class T>
inline constexpr bool is_real = std::is_floating_point_v<T> || std::is_same_v<T, half>;
template <class T>
inline constexpr bool is_number = std::is_integral_v<T> || is_real<T>;

}  // namespace detail
}  // namespace sycl

template <>
struct std::hash<sycl::half> {
  size_t operator()(sycl::half value) const { return hash<float>()(value); }
};

template <>
struct std::numeric_limits<sycl::half> : numeric_limits<float> {
  static constexpr int digits = 11, digits10 = 3, max_digits10 = 5;
  static constexpr int min_exponent = -13, min_exponent10 = -4;
  static constexpr int max_exponent = 16, max_exponent10 = 4;
#define ANYWARP_SYCL_LIMIT(name, bits) \
  static constexpr sycl::half name() noexcept { return sycl::half::from_bits(bits); }
  ANYWARP_SYCL_LIMIT(min, 0x0400)
  ANYWARP_SYCL_LIMIT(max, 0x7bff)
  ANYWARP_SYCL_LIMIT(lowest, 0xfbff)
  ANYWARP_SYCL_LIMIT(epsilon, 0x1400)
  ANYWARP_SYCL_LIMIT(round_error, 0x3800)
  ANYWARP_SYCL_LIMIT(infinity, 0x7c00)
  ANYWARP_SYCL_LIMIT(quiet_NaN, 0x7e00)
  ANYWARP_SYCL_LIMIT(signaling_NaN, 0x7d00)
  ANYWARP_SYCL_LIMIT(denorm_min, 0x0001)
#undef ANYWARP_SYCL_LIMIT
};
