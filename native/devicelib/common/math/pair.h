// Numbers of twice the precision, as unevaluated sums.
#pragma once

#include "real.h"

namespace math {

template <class T>
struct Pair {
  T high, low = 0;
  T rounded() const { return high + low; }
  Pair operator-() const { return {-high, -low}; }
};

// The exact sum, if `large` is zero or has the larger exponent.
template <class T>
Pair<T> ordered_sum(Like<T> large, T small) {
  T sum = large + small;
  return {sum, (large - sum) + small};
}

template <class T>
Pair<T> exact_sum(T x, Like<T> y) {
  T sum = x + y, from_y = sum - x;
  return {sum, (x - (sum - from_y)) + (y - from_y)};
}

template <class T>
Pair<T> exact_product(T x, Like<T> y) {
  return {x * y, fma(x, y, -(x * y))};
}

template <class T>
Pair<T> operator+(Pair<T> x, Like<T> y) {
  Pair<T> sum = exact_sum(x.high, y);
  return ordered_sum(sum.high, sum.low + x.low);
}

template <class T>
Pair<T> operator+(Pair<T> x, Pair<T> y) {
  Pair<T> sum = exact_sum(x.high, y.high);
  return ordered_sum(sum.high, sum.low + (x.low + y.low));
}

template <class T>
Pair<T> operator*(Pair<T> x, Like<T> y) {
  Pair<T> product = exact_product(x.high, y);
  return {product.high, fma(x.low, y, product.low)};
}

template <class T>
Pair<T> operator*(Pair<T> x, Pair<T> y) {
  Pair<T> product = x * y.high;
  return {product.high, fma(x.high, y.low, product.low)};
}

template <class T>
Pair<T> operator/(Pair<T> x, Pair<T> y) {
  T inverse = 1 / y.high, quotient = x.high * inverse;
  return {quotient, fma(-quotient, y.low, fma(-quotient, y.high, x.high) + x.low) * inverse};
}

template <class T>
constexpr Pair<T> constant(double high, double low) {
  return {T(high), T(high - T(high) + low)};
}

template <class T>
constexpr Pair<T> kPi = constant<T>(0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53);
template <class T>
constexpr Pair<T> kLn2 = constant<T>(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56);
template <class T>
constexpr Pair<T> kLn10 = constant<T>(0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53);
template <class T>
constexpr Pair<T> kLog2E = constant<T>(0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56);
template <class T>
constexpr Pair<T> kLog10E = constant<T>(0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57);
template <class T>
constexpr Pair<T> kTwoThirds = constant<T>(0x1.5555555555555p-1, 0x1.5555555555555p-55);
template <class T>
constexpr Pair<T> kSqrtHalf = constant<T>(0x1.6a09e667f3bcdp-1, -0x1.bdd3413b26456p-55);
template <class T>
constexpr Pair<T> kLogSqrtTwoPi = constant<T>(0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55);
template <class T>
constexpr Pair<T> kLogPi = constant<T>(0x1.250d048e7a1bdp+0, 0x1.7abf2ad8d5088p-57);

}  // namespace math
