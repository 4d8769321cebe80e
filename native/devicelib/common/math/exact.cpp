// Functions whose results are exact: remainders, and taking numbers apart.
#include "real.h"

namespace math {

template <class T>
struct Division {
  // Only the quotient's low 20 bits are kept.
  T quotient, rest;
};

// For a quotient small enough that rounding moves it by less than one.
template <class T>
Division<T> short_division(T x, T y) {
  T quotient = trunc(x / y), rest = fma(-quotient, y, x);
  return {choose(rest < 0, quotient - 1, quotient), choose(rest < 0, rest + y, rest)};
}

// Of two numbers that are not negative.
template <class T>
Division<T> long_division(T x, T y) {
  constexpr T kDigit = power_of_two<T>(kFractionBits<T> - 2);
  if ((x > y * kDigit) & (y > 0) & is_finite(x)) [[unlikely]] {
    T place = y;
    while (x > place * kDigit) place *= kDigit;
    for (; place > y; place /= kDigit) x = short_division(x, place).rest;
  }
  Division<T> result = short_division(x, y);
  return {result.quotient, choose(x < y, x, result.rest)};
}

template <class T>
T fmod(T x, T y) {
  return copysign(long_division(abs(x), abs(y)).rest, x);
}

template <class T>
T remquo(T x, T y, int* low_bits) {
  auto [quotient, rest] = long_division(abs(x), abs(y));
  T other = abs(y) - rest;
  bool rounds_up = (other < rest) | ((other == rest) & is_odd(quotient));
  int count = rest == rest ? (Whole<T>::nearest(quotient).integer() + rounds_up) & 7 : 0;
  *low_bits = is_negative(x) == is_negative(y) ? count : -count;
  return flip_sign(choose(rounds_up, -other, rest), bits(x));
}

template <class T>
T remainder(T x, T y) {
  int unused;
  return remquo(x, y, &unused);
}

template <class T>
T fdim(T x, T y) {
  return choose(x <= y, T(0), x - y);
}

template <class T>
T modf(T x, T* whole) {
  *whole = trunc(x);
  return copysign(choose(x == trunc(x), T(0), x - trunc(x)), x);
}

template <class T>
int ilogb(T x) {
  int special = abs(x) == kInfinity<T> ? __INT_MAX__ : -__INT_MAX__ - 1;
  return choose(is_finite_nonzero(x), int(split(abs(x), 1).exponent), special);
}

template <class T>
T logb(T x) {
  return choose(is_finite(x), choose(x == 0, -kInfinity<T>, T(ilogb(x))), abs(x));
}

template <class T>
T nextafter(T x, T y) {
  T next = from_bits<T>(bits(x) + ((x < y) == (x > 0) ? 1 : -1));
  next = choose(x == 0, copysign(from_bits<T>(1), y), next);
  return choose((x != x) | (y != y), x + y, choose(x == y, y, next));
}

}  // namespace math

ANYWARP_BINARY(fmod)
ANYWARP_BINARY(remainder)
ANYWARP_BINARY(fdim)
ANYWARP_BINARY(nextafter)
ANYWARP_UNARY(logb)

#define ANYWARP_EXACT(T, f)                                                                     \
  ANYWARP_LIBRARY T remquo##f(T x, T y, int* quotient) { return math::remquo(x, y, quotient); } \
  ANYWARP_LIBRARY T modf##f(T x, T* whole) { return math::modf(x, whole); }                     \
  ANYWARP_LIBRARY int ilogb##f(T x) { return math::ilogb(x); }                                  \
  ANYWARP_LIBRARY T ldexp##f(T x, int exponent) { return math::ldexp(x, exponent); }            \
  ANYWARP_LIBRARY T scalbn##f(T x, int exponent) { return math::ldexp(x, exponent); }           \
  ANYWARP_LIBRARY T scalbln##f(T x, long exponent) {                                            \
    return math::ldexp(x, int(math::clamp(exponent, -__INT_MAX__, __INT_MAX__)));               \
  }                                                                                             \
  ANYWARP_LIBRARY T frexp##f(T x, int* exponent) {                                              \
    math::Split<T> parts = math::frexp(x);                                                      \
    *exponent = parts.exponent;                                                                 \
    return parts.fraction;                                                                      \
  }
ANYWARP_EXACT(float, f)
ANYWARP_EXACT(double, )
