// Sines and cosines, in the forms that other functions build on.
#pragma once

#include "pair.h"
#include "polynomials.h"

namespace math {

// quadrant * pi / 2 + rest, with the rest in about [-pi / 4, pi / 4].
template <class T>
struct Angle {
  Bits<T> quadrant;
  Pair<T> rest;

  // Picks the sine of the whole angle from the sine and cosine of the rest.
  T pick(T sine, T cosine) const {
    return flip_sign(choose(quadrant & 1, cosine, sine), quadrant << (kSignPosition<T> - 1));
  }

  T sin() const {
    T r = rest.high, square = r * r;
    return pick(fma(square * r, sin_tail(square), r), fma(square, cos_tail(square), 1));
  }
  T cos() const { return Angle{quadrant + 1, rest}.sin(); }

  // These also use the low part of the rest.
  Pair<T> sine_of_rest() const {
    T r = rest.high, square = r * r;
    return ordered_sum(r, fma(square * r, sin_tail(square), rest.low));
  }
  Pair<T> cosine_of_rest() const {
    Pair<T> square = rest * rest;
    return ordered_sum(1, fma(square.high, cos_tail(square.high), square.low / -2));
  }
  T precise_sin() const { return pick(sine_of_rest().high, cosine_of_rest().high); }
};

template <class T>
constexpr Pair<T> kHalfPi = {kPi<T>.high / 2, kPi<T>.low / 2};

// Subtracts multiples of pi / 2 in three parts, which is exact enough below kModerateAngle.
template <class T>
constexpr T kModerateAngle = kIsFloat<T> ? 0x1p16 : 0x1p36;

template <class T>
Angle<T> reduce_moderate(T x) {
  constexpr T kThird = kIsFloat<T> ? -0x1.ee59dap-50 : -0x1.f1976b7ed8fbcp-110;
  auto turns = Whole<T>::nearest(x, 1 / kHalfPi<T>.high);
  T count = -turns.real(), exact = fma(count, kHalfPi<T>.high, x);
  T high = fma(count, kThird, fma(count, kHalfPi<T>.low, exact));
  Pair<T> second = exact_product(count, kHalfPi<T>.low), sum = exact_sum(exact, second.high);
  T low = (sum.high - high) + fma(count, kThird, sum.low + second.low);
  return {Bits<T>(turns.integer()), {high, low}};
}

// Multiplies by just those bits of 2 / pi that matter modulo 4, keeping every sum exact.
template <class T>
Angle<T> reduce_huge(T x) {
  constexpr int kChunk = kIsFloat<T> ? 20 : 48;
  int last_place = int(bits(x) >> kFractionBits<T>) - kBias<T> - kFractionBits<T>;
  int first = unsigned(at_least(last_place - 2, 0)) / kChunk;
  T scaled = x * power_of_two<T>(-kChunk * first), turns = 0;
  Pair<T> sum = {0};
#pragma clang loop unroll(disable)
  for (int step = 0; step < 6; step++) {
    scaled *= power_of_two<T>(-kChunk);
    Pair<T> term = exact_product(
        scaled, kIsFloat<T> ? kTwoOverPiFloat[first + step] : kTwoOverPiDouble[first + step]);
    sum = sum + fma(rint(term.high / 4), -4, term.high) + fma(rint(term.low / 4), -4, term.low);
    T whole = rint(sum.high);
    turns += whole;
    sum = ordered_sum(sum.high - whole, sum.low);
  }
  Pair<T> rest = sum * kHalfPi<T>;
  return {Bits<T>(Whole<T>::nearest(turns).integer()), ordered_sum(rest.high, rest.low)};
}

// For x that is not negative.
template <class T>
Angle<T> reduce(T x) {
  Angle<T> angle = reduce_moderate(x);
  if (x > kModerateAngle<T>) [[unlikely]]
    angle = reduce_huge(x);
  return angle;
}

// The angle pi * x.
template <class T>
Angle<T> half_turns(T x) {
  x = fma(rint(x / 2), -2, x);
  auto turns = Whole<T>::nearest(x, 2);
  return {Bits<T>(turns.integer()), kPi<T> * fma(turns.real(), -0.5, x)};
}

// Adding zero clears the sign of a zero result.
template <class T>
T sinpi(T x) {
  return flip_sign(half_turns(abs(x)).precise_sin() + 0, bits(x));
}

}  // namespace math
