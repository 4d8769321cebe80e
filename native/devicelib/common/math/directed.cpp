// Arithmetic and conversions that round towards zero, up or down. Each takes the nearest result,
// finds on which side the exact one lies, and steps if it must; no target changes its mode.
#include "pair.h"

namespace math {

enum Mode { rz, ru, rd };

// `excess` has the sign of the exact result minus `nearest`; zero or NaN means that it is exact.
template <class T, class Excess>
T direct(Mode mode, T nearest, Excess excess) {
  bool negative = is_negative(nearest), away = mode == (negative ? rd : ru);
  Excess outward = negative ? -excess : excess;
  return from_bits<T>(bits(nearest) + (away ? int(outward > 0) : -int(outward < 0)));
}

template <class T>
T add(Mode mode, T x, T y) {
  bool is_ordered = abs(x) > abs(y);
  T excess = ordered_sum(choose(is_ordered, x, y), choose(is_ordered, y, x)).low;
  // Rounding down, a sum that cancels is -0.
  return direct(mode, mode == rd ? flip_sign(-x - y, ~Bits<T>(0)) : x + y, excess);
}

// The rest work on fractions, where the excess cannot underflow.
template <class T>
T mul(Mode mode, T x, T y) {
  Split<T> a = frexp(x), b = frexp(y);
  return direct(mode, x * y, fma(a.fraction, b.fraction, -ldexp(x * y, -a.exponent - b.exponent)));
}

template <class T>
T div(Mode mode, T x, T y) {
  Split<T> a = frexp(x), b = frexp(y);
  T rest = fma(-ldexp(x / y, b.exponent - a.exponent), b.fraction, a.fraction);
  return direct(mode, x / y, flip_sign(rest, bits(y)));
}

template <class T>
T root(Mode mode, T x) {
  T scale = choose(x < 1, power_of_two<T>(kBias<T> / 2), T(1)), scaled = sqrt(x) * scale;
  return direct(mode, sqrt(x), fma(-scaled, scaled, x * scale * scale));
}

template <class T>
T fused(Mode mode, T x, T y, T z) {
  T nearest = mode == rd ? flip_sign(fma(-x, y, -z), ~Bits<T>(0)) : fma(x, y, z);
  Split<T> a = frexp(x), b = frexp(y), c = frexp(z);
  Signed<T> exponent = a.exponent + b.exponent;
  Signed<T> top = z == 0 ? exponent : at_least(exponent, c.exponent);
  // A term that is smaller than this counts only by its sign.
  constexpr int kFar = -2 * kFractionBits<T> - 10;
  Pair<T> product =
      exact_product(a.fraction * power_of_two<T>(at_least(exponent - top, kFar)), b.fraction);
  Pair<T> low =
      exact_sum(c.fraction * power_of_two<T>(clamp(c.exponent - top, kFar, 0)), product.low);
  Pair<T> high = exact_sum(product.high, low.high);
  T excess = ((high.high - ldexp(nearest, -top)) + high.low) + low.low;
  return direct(mode, nearest, choose((x == 0) | (y == 0), T(0), excess));
}

template <class T, class Integer>
T convert(Mode mode, Integer x) {
  constexpr T kPastLargest = power_of_two<T>(8 * sizeof x - (Integer(-1) < 0));
  T nearest = T(x);
  if (nearest == kPastLargest) return direct(mode, nearest, -1);
  return direct(mode, nearest, (x > Integer(nearest)) - (x < Integer(nearest)));
}

}  // namespace math

#define ANYWARP_ARITHMETIC(mode, T, prefix, f)                                            \
  ANYWARP_LIBRARY T prefix##add_##mode(T x, T y) { return math::add(math::mode, x, y); }  \
  ANYWARP_LIBRARY T prefix##sub_##mode(T x, T y) { return math::add(math::mode, x, -y); } \
  ANYWARP_LIBRARY T prefix##mul_##mode(T x, T y) { return math::mul(math::mode, x, y); }  \
  ANYWARP_LIBRARY T prefix##div_##mode(T x, T y) { return math::div(math::mode, x, y); }  \
  ANYWARP_LIBRARY T prefix##rcp_##mode(T x) { return math::div(math::mode, T(1), x); }    \
  ANYWARP_LIBRARY T prefix##sqrt_##mode(T x) { return math::root(math::mode, x); }        \
  ANYWARP_LIBRARY T __fma##f##_##mode(T x, T y, T z) { return math::fused(math::mode, x, y, z); }
#define ANYWARP_CONVERSION(mode, name, To, From) \
  ANYWARP_LIBRARY To name##_##mode(From x) { return math::convert<To>(math::mode, x); }
#define ANYWARP_MODE(mode)                                           \
  ANYWARP_ARITHMETIC(mode, float, __f, f)                            \
  ANYWARP_ARITHMETIC(mode, double, __d, )                            \
  ANYWARP_CONVERSION(mode, __int2float, float, int)                  \
  ANYWARP_CONVERSION(mode, __uint2float, float, unsigned)            \
  ANYWARP_CONVERSION(mode, __ll2float, float, long long)             \
  ANYWARP_CONVERSION(mode, __ull2float, float, unsigned long long)   \
  ANYWARP_CONVERSION(mode, __ll2double, double, long long)           \
  ANYWARP_CONVERSION(mode, __ull2double, double, unsigned long long) \
  ANYWARP_LIBRARY float __double2float_##mode(double x) {            \
    return math::direct(math::mode, float(x), x - float(x));         \
  }
ANYWARP_MODE(rz)
ANYWARP_MODE(ru)
ANYWARP_MODE(rd)
