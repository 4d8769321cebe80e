// Exponentials, logarithms, powers and the hyperbolic functions.
#include "exponential.h"

namespace math {

template <class T>
T exp10(T x) {
  return precise_exp(kLn10<T> * x).rounded();
}

template <class T>
T expm1(T x) {
  auto [fraction, exponent] = precise_exp(Pair<T>{at_least(x, -40)});
  T one = power_of_two<T>(-at_most(exponent.integer(), 64));
  return choose(x == 0, x, exponent.scale((fraction.high - one) + fraction.low));
}

// With twice the precision in the large terms, so that a power of ten gives a whole number.
template <class T>
T log10(T x) {
  constexpr Pair<T> kLog10Of2 = constant<T>(0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59);
  auto argument = LogArgument<T>::of(x);
  Pair<T> whole = kLog10Of2 * argument.exponent;
  T small = fma(argument.tail(-0.0), kLog10E<T>.high, argument.offset * kLog10E<T>.low);
  T result = whole.high + fma(argument.offset, kLog10E<T>.high, small + whole.low);
  return choose(is_finite(whole.high), result, whole.high);
}

template <class T>
T pow(T x, T y) {
  auto argument = LogArgument<T>::of_normal(x);
  T factor = 1, power = y;
  if (!is_positive_normal(x) || !is_finite(y)) [[unlikely]] {
    argument = LogArgument<T>::of_unusual(abs(x));
    bool is_whole = trunc(y) == y;
    factor = choose(is_whole & is_odd(y), copysign(1, x), T(1));
    factor = choose((x < 0) & is_finite(x) & !is_whole, kNan<T>, factor);
    if (!is_finite(argument.exponent) || !is_finite(y)) {
      // The result is zero, one, infinite or NaN, and the factor alone makes it.
      T exponent = (argument.exponent + argument.offset) * y;
      factor *= choose((abs(x) == 1) | (y == 0), T(1), at_least(exponent, 0));
      argument = {0, 0}, power = 0;
    }
  }
  T result = factor * precise_exp(argument.template precise_log<kIsFloat<T>>() * power).rounded();
  // Squaring is the commonest use, and with a constant exponent all the rest folds away.
  return choose(y == 2, x * x, result);
}

// exp(x) / 2, which is finite for longer than exp(x).
template <class T>
T half_exp(T x) {
  auto [fraction, exponent] = precise_exp(Pair<T>{x});
  return (exponent + -1).scale(fraction.rounded());
}

template <class T>
T sinh(T x) {
  T size = abs(x), half = half_exp(size), square = x * x;
  T near_zero = fma(square * sinh_tail(square), size, size);
  return copysign(choose(size < 1, near_zero, half - T(0.25) / half), x);
}

template <class T>
T cosh(T x) {
  T half = half_exp(abs(x));
  return half + T(0.25) / half;
}

template <class T>
T tanh(T x) {
  T size = abs(x), square = x * x;
  T near_zero = fma(square * tanh_tail(square), size, size);
  T near_one = 1 - 2 / (moderate_exp2(at_most(size, 20) * (2 * kLog2E<T>.high)) + 1);
  return copysign(choose(size < T(kIsFloat<T> ? 0.625 : 0.875), near_zero, near_one), x);
}

// Past this, 1 is lost beside x, and asinh and acosh are both log(2x).
template <class T>
constexpr T kDwarfsOne = power_of_two<T>(kFractionBits<T> + 2);

template <class T>
T asinh(T x) {
  T size = abs(x), excess = fma(size, size / (1 + sqrt(fma(x, x, 1))), size);
  bool is_large = size > kDwarfsOne<T>;
  return copysign(log1p(choose(is_large, size, excess), is_large), x);
}

template <class T>
T acosh(T x) {
  T excess = (x - 1) + sqrt(fma(x, x, -1));
  bool is_large = x > kDwarfsOne<T>;
  return choose(x < 1, kNan<T>, log1p(choose(is_large, x, excess), is_large));
}

template <class T>
T atanh(T x) {
  T size = abs(x), twice = 2 * size, ratio = twice / (1 - size);
  return copysign(log1p(choose(size < T(0.5), fma(ratio, size, twice), ratio)) / 2, x);
}

}  // namespace math

ANYWARP_UNARY(exp)
ANYWARP_UNARY(exp2)
ANYWARP_UNARY(exp10)
ANYWARP_UNARY(expm1)
ANYWARP_UNARY(log)
ANYWARP_UNARY(log2)
ANYWARP_UNARY(log10)
ANYWARP_UNARY(log1p)
ANYWARP_BINARY(pow)
ANYWARP_UNARY(sinh)
ANYWARP_UNARY(cosh)
ANYWARP_UNARY(tanh)
ANYWARP_UNARY(asinh)
ANYWARP_UNARY(acosh)
ANYWARP_UNARY(atanh)
ANYWARP_LIBRARY float __tanhf(float x) { return math::tanh(x); }
