// What the mathematical functions need of float and double alike.
#pragma once

#include "library.h"

namespace math {

template <class T>
struct Format;
template <>
struct Format<float> {
  using Bits = unsigned;
  using Signed = int;
};
template <>
struct Format<double> {
  using Bits = unsigned long long;
  using Signed = long long;
};
template <class T>
using Bits = typename Format<T>::Bits;
template <class T>
using Signed = typename Format<T>::Signed;
// A parameter of this type takes no part in deduction, so it accepts any literal.
template <class T>
using Like = decltype(T());

template <class T>
constexpr bool kIsFloat = sizeof(T) == 4;
template <class T>
constexpr int kFractionBits = kIsFloat<T> ? 23 : 52;
template <class T>
constexpr int kBias = kIsFloat<T> ? 127 : 1023;
template <class T>
constexpr int kSignPosition = 8 * sizeof(T) - 1;
template <class T>
constexpr T kSmallestNormal = kIsFloat<T> ? 0x1p-126 : 0x1p-1022;
template <class T>
constexpr T kInfinity = __builtin_inf();
// The NaNs that an NVIDIA GPU makes.
template <class T>
constexpr T kNan = __builtin_bit_cast(T, Bits<T>(kIsFloat<T> ? 0x7fffffff : 0xfff8000000000000));

template <class T>
constexpr Bits<T> bits(T x) {
  return __builtin_bit_cast(Bits<T>, x);
}
template <class T>
constexpr T from_bits(Bits<T> x) {
  return __builtin_bit_cast(T, x);
}

// Both values are computed first, so that this is a select and never a branch.
template <class T>
T choose(bool condition, T chosen, T other) {
  return condition ? chosen : other;
}

template <class T>
T fma(T x, Like<T> y, Like<T> z) {
  return __builtin_elementwise_fma(x, y, z);
}
template <class T>
T abs(T x) {
  return __builtin_elementwise_abs(x);
}
template <class T>
T sqrt(T x) {
  return __builtin_elementwise_sqrt(x);
}
template <class T>
T rint(T x) {
  return __builtin_elementwise_rint(x);
}
template <class T>
T trunc(T x) {
  return __builtin_elementwise_trunc(x);
}
template <class T>
T copysign(Like<T> size, T sign) {
  return __builtin_elementwise_copysign(size, sign);
}

// These three keep a NaN in `x`.
template <class T>
T at_most(T x, Like<T> limit) {
  return choose(limit < x, limit, x);
}
template <class T>
T at_least(T x, Like<T> limit) {
  return choose(limit > x, limit, x);
}
template <class T>
T clamp(T x, Like<T> low, Like<T> high) {
  return at_most(at_least(x, low), high);
}

template <class T>
bool is_negative(T x) {
  return Signed<T>(bits(x)) < 0;
}
template <class T>
bool is_finite(T x) {
  return abs(x) < kInfinity<T>;
}
template <class T>
bool is_finite_nonzero(T x) {
  return is_finite(x) & (x != 0);
}
// For a whole number.
template <class T>
bool is_odd(T x) {
  return trunc(x / 2) != x / 2;
}

// Negates `x` if the top bit of `sign` is set.
template <class T>
T flip_sign(T x, Bits<T> sign) {
  return from_bits<T>(bits(x) ^ (sign & bits(T(-0.0))));
}

template <class T>
constexpr T power_of_two(Signed<T> exponent) {
  return from_bits<T>(Bits<T>(exponent + kBias<T>) << kFractionBits<T>);
}

template <class T, class... Rest>
T horner(T x, T first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0)
    return first;
  else
    return fma(horner(x, rest...), x, first);
}

// A small whole number. Adding a large constant rounds to one and leaves it in the low bits, so no
// conversion is needed, which many vector units lack for 64 bits.
template <class T>
struct Whole {
  // With twice the bias in it, the low bits are the sum of two exponent fields.
  static constexpr T kShifter = T(1.5) * power_of_two<T>(kFractionBits<T>) + 2 * kBias<T>;
  T shifted;

  static Whole nearest(T x, T factor = 1) { return {fma(x, factor, kShifter)}; }
  static Whole of(Signed<T> integer) { return {from_bits<T>(bits(kShifter) + integer)}; }
  T real() const { return shifted - kShifter; }
  Signed<T> integer() const { return bits(shifted) - bits(kShifter); }
  Whole operator+(int step) const { return {shifted + step}; }

  // 2^this, which must be a normal number.
  T power() const { return power_of_two<T>(integer()); }
  // x * 2^this for x near 1, over twice the range of exponents, with one rounding.
  T scale(T x) const {
    Bits<T> half = bits(shifted) >> 1 << kFractionBits<T>;
    return x * from_bits<T>(half) * from_bits<T>((bits(shifted) << kFractionBits<T>)-half);
  }
};

template <class T>
struct Split {
  T fraction;
  Signed<T> exponent;
};

template <class T>
bool is_positive_normal(T x) {
  return bits(x) - bits(kSmallestNormal<T>) < bits(kInfinity<T>) - bits(kSmallestNormal<T>);
}

// A positive normal number as fraction * 2^exponent, with the fraction in [low, 2 low).
template <class T>
Split<T> split_normal(T x, Like<T> low) {
  Signed<T> exponent = Signed<T>(bits(x) - bits(low)) >> kFractionBits<T>;
  return {from_bits<T>(bits(x) - (Bits<T>(exponent) << kFractionBits<T>)), exponent};
}

// The same for a number that may be subnormal.
template <class T>
Split<T> split(T x, Like<T> low) {
  constexpr int kBoost = kFractionBits<T> + 1;
  bool is_subnormal = x < kSmallestNormal<T>;
  auto [fraction, exponent] =
      split_normal(choose(is_subnormal, x * power_of_two<T>(kBoost), x), low);
  return {fraction, choose(is_subnormal, exponent - kBoost, exponent)};
}

// As split, for either sign, with the fraction's size in [0.5, 1).
template <class T>
Split<T> frexp(T x) {
  auto [fraction, exponent] = split(abs(x), 0.5);
  bool is_ordinary = is_finite_nonzero(x);
  return {choose(is_ordinary, copysign(fraction, x), x), is_ordinary ? exponent : 0};
}

template <class T>
T ldexp(T x, int exponent) {
  constexpr int kLimit = 2 * kBias<T> - 8;
  auto [fraction, own] = frexp(x);
  int total = int(own) + clamp(exponent, -4 * kBias<T>, 4 * kBias<T>);
  return Whole<T>::of(clamp(total, -kLimit, kLimit)).scale(fraction);
}

}  // namespace math

// Exports math::name under the C names of both precisions.
#define ANYWARP_UNARY(name)                                               \
  ANYWARP_LIBRARY float name##f(float x) { return math::name<float>(x); } \
  ANYWARP_LIBRARY double name(double x) { return math::name<double>(x); }
#define ANYWARP_BINARY(name)                                                          \
  ANYWARP_LIBRARY float name##f(float x, float y) { return math::name<float>(x, y); } \
  ANYWARP_LIBRARY double name(double x, double y) { return math::name<double>(x, y); }
