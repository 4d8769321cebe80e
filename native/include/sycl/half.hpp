// half, and oneAPI's bfloat16. Arithmetic is done in float, which has bits enough to round twice.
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

// A float that rounds as the value would. An integer beyond 2^24 is rounded twice.
template <class T>
constexpr float stand_in(T value) {
  float nearest = float(value);
  if constexpr (std::is_floating_point_v<T> && sizeof(T) > sizeof(float)) {
    bool grew = value < 0 ? nearest < value : nearest > value;
    return bit_cast<float>((bit_cast<unsigned>(nearest) - grew) | (nearest != value));
  }
  return nearest;
}

struct Binary16 {
  static constexpr int kDigits = 11, kMostExponent = 16;

  static constexpr std::uint16_t round(float value) {
    if (__builtin_is_constant_evaluated()) return bit_cast<std::uint16_t>(_Float16(value));
    if (anywarp::is_device()) return bit_cast<std::uint16_t>(_Float16(value));
    return half_from(value);
  }
  static constexpr float widen(std::uint16_t bits) {
    if (__builtin_is_constant_evaluated()) return bit_cast<_Float16>(bits);
    if (anywarp::is_device()) return bit_cast<_Float16>(bits);
    return half_to_float(bits);
  }
};

struct Brain16 {
  static constexpr int kDigits = 8, kMostExponent = 128;

  static constexpr std::uint16_t round(float value) {
    unsigned bits = bit_cast<unsigned>(value);
    return value != value ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }
  static constexpr float widen(std::uint16_t bits) { return bit_cast<float>(unsigned(bits) << 16); }
};

template <class Format>
class Narrow {
  template <class T>
  using IfNumber = Require<std::is_arithmetic_v<T>>;
  template <class T>
  using With = std::conditional_t<std::is_integral_v<T>, Narrow, T>;

 public:
  Narrow() = default;
  template <class T, IfNumber<T> = 0>
  constexpr Narrow(T value) : bits_(Format::round(stand_in(value))) {}
  static constexpr Narrow from_bits(std::uint16_t bits) { return bit_cast<Narrow>(bits); }

  constexpr operator float() const { return Format::widen(bits_); }

#define ANYWARP_SYCL_ARITHMETIC(op)                                                        \
  friend constexpr Narrow operator op(Narrow a, Narrow b) { return float(a) op float(b); } \
  template <class T, IfNumber<T> = 0>                                                      \
  friend constexpr With<T> operator op(Narrow a, T b) {                                    \
    return With<T>(a) op With<T>(b);                                                       \
  }                                                                                        \
  template <class T, IfNumber<T> = 0>                                                      \
  friend constexpr With<T> operator op(T a, Narrow b) {                                    \
    return With<T>(a) op With<T>(b);                                                       \
  }                                                                                        \
  template <class T>                                                                       \
  constexpr Narrow& operator op## = (const T& other) {                                     \
    return *this = *this op other;                                                         \
  }
  ANYWARP_SYCL_ARITHMETIC(+)
  ANYWARP_SYCL_ARITHMETIC(-)
  ANYWARP_SYCL_ARITHMETIC(*)
  ANYWARP_SYCL_ARITHMETIC(/)
#undef ANYWARP_SYCL_ARITHMETIC

  constexpr Narrow operator+() const { return *this; }
  constexpr Narrow operator-() const { return from_bits(bits_ ^ 0x8000); }
  Narrow& operator++() { return *this += 1; }
  Narrow& operator--() { return *this -= 1; }
  Narrow operator++(int) { return std::exchange(*this, *this + 1); }
  Narrow operator--(int) { return std::exchange(*this, *this - 1); }

  template <class Letter, class Traits>
  friend auto& operator>>(std::basic_istream<Letter, Traits>& from, Narrow& value) {
    if (double read; from >> read) value = read;
    return from;
  }

 private:
  std::uint16_t bits_;
};

template <class T>
inline constexpr bool is_narrow = false;
template <class Format>
inline constexpr bool is_narrow<Narrow<Format>> = true;
template <class T>
inline constexpr bool is_real = std::is_floating_point_v<T> || is_narrow<T>;
template <class T>
inline constexpr bool is_number = std::is_integral_v<T> || is_real<T>;

}  // namespace detail

using half = detail::Narrow<detail::Binary16>;

namespace ext::oneapi {
using bfloat16 = detail::Narrow<detail::Brain16>;
}

}  // namespace sycl

template <class Format>
struct std::hash<sycl::detail::Narrow<Format>> : hash<float> {};

template <class Format>
struct std::numeric_limits<sycl::detail::Narrow<Format>> : numeric_limits<float> {
  static constexpr int digits = Format::kDigits;
  static constexpr int max_exponent = Format::kMostExponent, min_exponent = 3 - max_exponent;
  static constexpr int digits10 = (digits - 1) * 301 / 1000, max_digits10 = digits * 301 / 1000 + 2;
  static constexpr int max_exponent10 = max_exponent * 301 / 1000;
  static constexpr int min_exponent10 = (min_exponent - 1) * 301 / 1000;

 private:
  using Number = sycl::detail::Narrow<Format>;
  static constexpr int kUnit = 1 << (digits - 1), kInfinity = 0x8000 - kUnit;

 public:
  static constexpr Number min() noexcept { return Number::from_bits(kUnit); }
  static constexpr Number max() noexcept { return Number::from_bits(kInfinity - 1); }
  static constexpr Number lowest() noexcept { return -max(); }
  static constexpr Number epsilon() noexcept { return 1.0f / kUnit; }
  static constexpr Number round_error() noexcept { return 0.5f; }
  static constexpr Number infinity() noexcept { return Number::from_bits(kInfinity); }
  static constexpr Number quiet_NaN() noexcept { return Number::from_bits(kInfinity + kUnit / 2); }
  static constexpr Number signaling_NaN() noexcept { return Number::from_bits(kInfinity + 1); }
  static constexpr Number denorm_min() noexcept { return Number::from_bits(1); }
};
