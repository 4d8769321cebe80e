// The exponential and the logarithm, in the forms that other functions build on.
#pragma once

#include "pair.h"
#include "polynomials.h"

namespace math {

// Past this, exp is zero or infinite with room to spare, and Whole::scale still works.
template <class T>
constexpr T kExpLimit = kIsFloat<T> ? 160 : 1200;

// fraction * 2^exponent, with the fraction near 1.
template <class T>
struct Scaled {
  Pair<T> fraction;
  Whole<T> exponent;
  T rounded() const { return exponent.scale(fraction.rounded()); }
};

template <class T>
Scaled<T> precise_exp(Pair<T> x) {
  T high = clamp(x.high, -kExpLimit<T>, kExpLimit<T>);
  auto exponent = Whole<T>::nearest(high, kLog2E<T>.high);
  T exact = fma(exponent.real(), -kLn2<T>.high, high);
  T rest = fma(exponent.real(), -kLn2<T>.low, choose(high == x.high, x.low, T(0)));
  T r = exact + rest;
  Pair<T> sum = ordered_sum(1, exact);
  return {{sum.high, fma(r * r, exp_tail(r), sum.low + rest)}, exponent};
}

template <class T>
T exp(T x) {
  x = clamp(x, -kExpLimit<T>, kExpLimit<T>);
  auto exponent = Whole<T>::nearest(x, kLog2E<T>.high);
  T r = fma(exponent.real(), -kLn2<T>.low, fma(exponent.real(), -kLn2<T>.high, x));
  return exponent.scale(fma(fma(exp_tail(r), r, 1), r, 1));
}

// For x within kExpLimit.
template <class T>
T moderate_exp2(T x) {
  auto exponent = Whole<T>::nearest(x);
  T r = x - exponent.real();
  return exponent.scale(fma(exp2_tail(r), r, 1));
}

template <class T>
T exp2(T x) {
  return moderate_exp2(clamp(x, -kExpLimit<T>, kExpLimit<T>));
}

// log(2), with few enough bits in the high part that its product with any exponent is exact.
template <class T>
constexpr T kShortLn2 = kIsFloat<T> ? 0x1.62e4p-1 : 0x1.62e42fefa38p-1;
template <class T>
constexpr T kRestOfLn2 = (kLn2<double>.high - kShortLn2<T>)+kLn2<double>.low;

// x = (1 + offset) * 2^exponent, with the offset near 0.
template <class T>
struct LogArgument {
  T offset, exponent;

  static LogArgument of(Split<T> parts) {
    T exponent = kIsFloat<T> ? T(parts.exponent) : Whole<T>::of(parts.exponent).real();
    return {parts.fraction - 1, exponent};
  }
  static LogArgument of_normal(T x) { return of(split_normal(x, kSqrtHalf<T>.high)); }
  // Where the logarithm is infinite or undefined, so is the exponent.
  static LogArgument of_unusual(T x) {
    LogArgument result = of(split(x, kSqrtHalf<T>.high));
    T outside = choose(x == 0, -kInfinity<T>, kNan<T>);
    result.exponent = choose(x > 0, choose(x == kInfinity<T>, x, result.exponent), outside);
    return result;
  }
  static LogArgument of(T x) {
    LogArgument result = of_normal(x);
    if (!is_positive_normal(x)) [[unlikely]]
      result = of_unusual(x);
    return result;
  }

  // log(1 + offset) - offset + addend. For a double, a division saves two thirds of the terms.
  T tail(T addend) const {
    if constexpr (kIsFloat<T>) {
      return fma(offset * offset, log_tail(offset), addend);
    } else {
      T s = offset / (2 + offset), half = offset / 2, square = s * s;
      return fma(-half, offset, fma(s, fma(square, atanh_tail(square), half * offset), addend));
    }
  }

  // The logarithm, plus a small correction.
  T log(T correction = -0.0) const {
    return fma(exponent, kShortLn2<T>, offset + tail(fma(exponent, kRestOfLn2<T>, correction)));
  }

  // The logarithm with 11 bits to spare; or with 6, which is enough for powf.
  template <bool kSixBits = false>
  Pair<T> precise_log() const {
    T inverse = 1 / (2 + offset), s = offset * inverse, square = s * s;
    T rest_of_s = fma(-s, offset, fma(s, -2, offset)) * inverse;
    // 2 atanh(s + rest_of_s) + exponent * log(2), by its terms from the largest down.
    Pair<T> sum = ordered_sum(exponent * kShortLn2<T>, 2 * s);
    T small = fma(exponent, kRestOfLn2<T>, fma(rest_of_s, fma(square, 2, 2), sum.low));
    if constexpr (kSixBits) {
      return ordered_sum(sum.high, fma(square * s, atanh_tail(square), small));
    } else {
      Pair<T> cube = exact_product(s, s) * s;
      T far = fma(square, atanh_far_tail(square), kTwoThirds<T>.low);
      Pair<T> tail = cube * ordered_sum(kTwoThirds<T>.high, far);
      small = fma(rest_of_s * square, 2 * square, small);
      sum = ordered_sum(sum.high, tail.high);
      return ordered_sum(sum.high, sum.low + (tail.low + small));
    }
  }
};

template <class T>
T log(T x) {
  return LogArgument<T>::of(x).log();
}

template <class T>
T log2(T x) {
  auto argument = LogArgument<T>::of(x);
  T small = fma(argument.tail(-0.0), kLog2E<T>.high, argument.offset * kLog2E<T>.low);
  return argument.exponent + fma(argument.offset, kLog2E<T>.high, small);
}

// log(1 + x) + doublings * log(2).
template <class T>
T log1p(T x, Like<T> doublings = -0.0) {
  Pair<T> sum = exact_sum(x, 1);
  auto argument = LogArgument<T>::of_normal(sum.high);
  T correction = sum.low / sum.high;
  if (!is_positive_normal(sum.high)) [[unlikely]] {
    argument = LogArgument<T>::of_unusual(sum.high);
    correction = 0;
  }
  argument.exponent += doublings;
  return choose(x == 0, x, argument.log(correction));
}

// For positive finite x.
template <class T>
Pair<T> precise_log(T x) {
  return LogArgument<T>::of(split(x, kSqrtHalf<T>.high)).precise_log();
}

}  // namespace math
