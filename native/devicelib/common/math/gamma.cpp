// The gamma function and its logarithm.
#include "exponential.h"
#include "trigonometric.h"

namespace math {

// Stirling's formula serves from here on, and smaller arguments are raised by this much.
constexpr int kRaise = 8;

template <class T>
Pair<T> log_of(Pair<T> x) {
  return precise_log(x.high) + x.low / x.high;
}

// lgamma(x), arranged so that no step overflows before the result does.
template <class T>
Pair<T> stirling(Pair<T> x) {
  T inverse = 1 / x.high;
  Pair<T> rest = kLogSqrtTwoPi<T> + fma(inverse, stirling_tail(inverse * inverse), -0.5);
  return (x + T(-0.5)) * (log_of(x) + T(-1)) + rest;
}

// (x + 1) (x + 2) ... (x + kRaise - 1).
template <class T>
Pair<T> rising_product(T x) {
  Pair<T> product = exact_sum(x, 1);
  for (int step = 2; step < kRaise; step++) product = product * exact_sum(x, step);
  return product;
}

template <class T>
T tgamma(T x) {
  T size = at_most(abs(x), 200);
  Pair<T> logarithm = stirling(exact_sum(size, kRaise)), product = rising_product(size);
  auto [fraction, exponent] = precise_exp(choose(x < 0, -logarithm, logarithm));
  fraction = ordered_sum(fraction.high, fraction.low);
  T positive = exponent.scale((fraction / product).rounded() / copysign(size, x));
  // The sine is enlarged, or a tiny one would overflow the quotient before it is scaled down.
  T reflected = (exponent + 16).scale((fraction * product * kPi<T>).rounded() / (sinpi(x) * 65536));
  return choose(x < 0, choose(x == trunc(x), kNan<T>, reflected), positive);
}

template <class T>
T lgamma(T x) {
  T size = abs(x);
  bool is_raised = size < kRaise;
  Pair<T> sum = stirling(exact_sum(size, is_raised ? kRaise : 0));
  // log(gamma(1 + size)), which has no pole.
  sum = sum + choose(is_raised, -log_of(rising_product(size)), precise_log(size));
  Pair<T> divisor = precise_log(size);
  if (x < 0) {
    // Near zero sin(pi x) / pi is x, and the sine could be subnormal.
    if (x < -kSmallestNormal<T>) divisor = log_of(Pair<T>{abs(sinpi(x))}) + -kLogPi<T>;
    sum = -sum;
  }
  T result = (sum + -divisor).rounded();
  // At the two roots the sum cancels.
  result = choose(abs(x - 1) < T(0.25), fma(x - 1, lgamma_near_one(x - 1), 0), result);
  result = choose(abs(x - 2) < T(0.25), (x - 2) * lgamma_near_two(x - 2), result);
  bool is_pole = (x <= 0) & (x == trunc(x)), overflows = (result != result) & (x == x);
  return choose(is_pole | overflows, kInfinity<T>, result);
}

}  // namespace math

ANYWARP_UNARY(tgamma)
ANYWARP_UNARY(lgamma)
