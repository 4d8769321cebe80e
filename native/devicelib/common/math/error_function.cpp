// The error function, its inverses and the normal distribution.
#include "exponential.h"

namespace math {

template <class T>
T erf(T x) {
  T size = abs(x), near_zero = fma(erf_tail(x * x), size, size);
  T near_one = 1 - moderate_exp2(log2_erfc(at_most(size, kIsFloat<T> ? 4 : 6) - 1));
  return copysign(choose(size < 1, near_zero, near_one), x);
}

// erfcx(x), for x in [0, 2^60].
template <class T>
Pair<T> positive_erfcx(T x) {
  T u = x / (x + 3);
  return ordered_sum(1, u * erfcx_tail(fma(u, 2, -1))) / exact_sum(2 * x, 1);
}

// erfc(x) * 2^doublings, given x^2 more exactly than x would give it.
template <class T>
T scaled_erfc(T x, Pair<T> square, int doublings) {
  auto [fraction, exponent] = precise_exp(-square);
  Pair<T> product = positive_erfcx(at_most(abs(x), 30)) * fraction.rounded();
  T tail = (exponent + doublings).scale(product.rounded());
  return choose(x < 0, power_of_two<T>(1 + doublings) - tail, tail);
}

template <class T>
T erfc(T x) {
  return scaled_erfc(x, exact_product(x, x), 0);
}

template <class T>
T normcdf(T x) {
  return scaled_erfc(-x * kSqrtHalf<T>.high, exact_product(x, x / 2), -1);
}

template <class T>
T erfcx(T x) {
  constexpr T kInverseSqrtPi = 0.56418958354775628695, kFar = 0x1p60;
  T positive = positive_erfcx(at_most(abs(x), kFar)).rounded();
  T negative = fma(precise_exp(exact_product(x, x)).rounded(), 2, -positive);
  return choose(x < 0, negative, choose(x > kFar, kInverseSqrtPi / x, positive));
}

// erfinv(x), given 1 - x^2 more exactly than x would give it.
template <class T>
T inverse_erf(T x, T gap) {
  T w = -log(gap), result = fma(erfinv_centre(w - 2), x, x);
  if (w > 6) [[unlikely]] {
    T root = sqrt(w), level = LogArgument<T>::of_normal(w).log(), tail = erfinv_tail(level - 3);
    if constexpr (!kIsFloat<T>) tail = choose(w > 100, erfinv_far_tail(level - 5.5), tail);
    result = choose(gap == 0, w, fma(tail, root, root));
  }
  return copysign(result, x);
}

template <class T>
T erfinv(T x) {
  return inverse_erf(x, fma(-x, x, 1));
}

template <class T>
T erfcinv(T x) {
  return inverse_erf(1 - x, 2 * fma(-x, x / 2, x));
}

template <class T>
T normcdfinv(T x) {
  return erfcinv(2 * x) * (-2 * kSqrtHalf<T>.high) + 0;
}

}  // namespace math

ANYWARP_UNARY(erf)
ANYWARP_UNARY(erfc)
ANYWARP_UNARY(erfcx)
ANYWARP_UNARY(erfinv)
ANYWARP_UNARY(erfcinv)
ANYWARP_UNARY(normcdf)
ANYWARP_UNARY(normcdfinv)
