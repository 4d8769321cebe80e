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

// x = (1 + offset) * 2^exponent, with the offset near 0.
template <class T>
struct LogArgument {
  T offset, exponent;

  explicit LogArgument(T x) {
    Split<T> parts = split(x, kSqrtHalf<T>.high);
    offset = parts.fraction - 1;
    exponent = kIsFloat<T> ? T(parts.exponent) : Whole<T>::of(parts.exponent).real();
  }

  // The logarithm, plus a small correction.
  T log(T correction = -0.0) const {
    T small = fma(offset * offset, log_tail(offset), fma(exponent, kLn2<T>.low, correction));
    return fma(exponent, kLn2<T>.high, offset + small);
  }
};

// `result`, unless x is where every logarithm is infinite or undefined.
template <class T>
T with_log_limits(T x, T result) {
  T outside = choose(x == 0, -kInfinity<T>, kNan<T>);
  return choose(x > 0, choose(x == kInfinity<T>, x, result), outside);
}

template <class T>
T log(T x) {
  return with_log_limits(x, LogArgument(x).log());
}

template <class T>
T log2(T x) {
  auto [offset, exponent] = LogArgument(x);
  T small = offset * fma(offset * log_tail(offset), kLog2E<T>.high, kLog2E<T>.low);
  return with_log_limits(x, exponent + fma(offset, kLog2E<T>.high, small));
}

// log(1 + x) + doublings * log(2).
template <class T>
T log1p(T x, Like<T> doublings = -0.0) {
  Pair<T> sum = exact_sum(x, 1);
  LogArgument argument(sum.high);
  argument.exponent += doublings;
  return choose(x == 0, x, with_log_limits(sum.high, argument.log(sum.low / sum.high)));
}

// log(x) for positive finite x, with 11 bits to spare; or with 6, which is enough for powf.
template <class T, bool kSixBits = false>
Pair<T> precise_log(T x) {
  auto [offset, exponent] = LogArgument(x);
  Pair<T> s = Pair<T>{offset} / ordered_sum(2, offset), series;
  T square = s.high * s.high;
  if constexpr (kSixBits) {
    T tail = fma(square * s.high, atanh_tail(square), fma(square, 2, 2) * s.low);
    series = {2 * s.high, tail};
  } else {
    Pair<T> factor =
        ordered_sum(kTwoThirds<T>.high, fma(square, atanh_far_tail(square), kTwoThirds<T>.low));
    Pair<T> tail = s * s * s * factor;
    series = ordered_sum(2 * s.high, tail.high);
    series.low += fma(s.low, 2, tail.low);
  }
  Pair<T> whole = kLn2<T> * exponent, sum = ordered_sum(whole.high, series.high);
  return ordered_sum(sum.high, (sum.low + whole.low) + series.low);
}

}  // namespace math
