// OpenCL C's mathematical, common, geometric and relational functions.
#pragma once

#include <anywarp/opencl/elements.h>

namespace anywarp::opencl {

// Half precision goes through single.
#define ANYWARP_FROM_LIBRARY(name, parameters, ...) \
  namespace single {                                \
  using T = float;                                  \
  T name parameters __asm__(#name "f");             \
  }                                                 \
  namespace wide {                                  \
  using T = double;                                 \
  T name parameters __asm__(#name);                 \
  }                                                 \
  template <Real T>                                 \
  T name parameters {                               \
    if constexpr (sizeof(T) == 8)                   \
      return wide::name(__VA_ARGS__);               \
    else                                            \
      return single::name(__VA_ARGS__);             \
  }
#define ANYWARP_OF_ONE(name) ANYWARP_FROM_LIBRARY(name, (T x), x)
#define ANYWARP_OF_TWO(name) ANYWARP_FROM_LIBRARY(name, (T x, T y), x, y)
#define ANYWARP_BUILT_IN(name, builtin)            \
  template <Real T, Real... Others>                \
  T name(T x, Others... others) {                  \
    if constexpr (sizeof(T) == 8)                  \
      return __builtin_##builtin(x, others...);    \
    else                                           \
      return __builtin_##builtin##f(x, others...); \
  }
// clang-format off
ANYWARP_OF_ONE(sin) ANYWARP_OF_ONE(cos) ANYWARP_OF_ONE(tan)
ANYWARP_OF_ONE(asin) ANYWARP_OF_ONE(acos) ANYWARP_OF_ONE(atan) ANYWARP_OF_TWO(atan2)
ANYWARP_OF_ONE(sinh) ANYWARP_OF_ONE(cosh) ANYWARP_OF_ONE(tanh)
ANYWARP_OF_ONE(asinh) ANYWARP_OF_ONE(acosh) ANYWARP_OF_ONE(atanh)
ANYWARP_OF_ONE(sinpi) ANYWARP_OF_ONE(cospi)
ANYWARP_OF_ONE(exp) ANYWARP_OF_ONE(exp2) ANYWARP_OF_ONE(exp10) ANYWARP_OF_ONE(expm1)
ANYWARP_OF_ONE(log) ANYWARP_OF_ONE(log2) ANYWARP_OF_ONE(log10) ANYWARP_OF_ONE(log1p)
ANYWARP_OF_ONE(logb) ANYWARP_OF_ONE(cbrt) ANYWARP_OF_ONE(rsqrt) ANYWARP_OF_TWO(pow)
ANYWARP_OF_ONE(erf) ANYWARP_OF_ONE(erfc) ANYWARP_OF_ONE(lgamma) ANYWARP_OF_ONE(tgamma)
ANYWARP_OF_TWO(hypot) ANYWARP_OF_TWO(fmod) ANYWARP_OF_TWO(remainder) ANYWARP_OF_TWO(fdim)
ANYWARP_OF_TWO(nextafter)
ANYWARP_FROM_LIBRARY(ldexp, (T x, int n), x, n)
ANYWARP_FROM_LIBRARY(frexp, (T x, int* exponent), x, exponent)
ANYWARP_FROM_LIBRARY(remquo, (T x, T y, int* quotient), x, y, quotient)
ANYWARP_BUILT_IN(sqrt, sqrt) ANYWARP_BUILT_IN(fabs, fabs) ANYWARP_BUILT_IN(copysign, copysign)
ANYWARP_BUILT_IN(floor, floor) ANYWARP_BUILT_IN(ceil, ceil) ANYWARP_BUILT_IN(trunc, trunc)
ANYWARP_BUILT_IN(round, round) ANYWARP_BUILT_IN(rint, rint)
ANYWARP_BUILT_IN(fmin, fmin) ANYWARP_BUILT_IN(fmax, fmax)
ANYWARP_BUILT_IN(min, fmin) ANYWARP_BUILT_IN(max, fmax)
ANYWARP_BUILT_IN(fma, fma) ANYWARP_BUILT_IN(mad, fma)
// clang-format on
#undef ANYWARP_BUILT_IN
#undef ANYWARP_OF_TWO
#undef ANYWARP_OF_ONE
#undef ANYWARP_FROM_LIBRARY

                                                                        half
    nextafter(half, half) = delete;

// The forms that begin with native_ or half_.
float approximate_sin(float) __asm__("__sinf"), approximate_cos(float) __asm__("__cosf");
float approximate_tan(float) __asm__("__tanf"), approximate_exp(float) __asm__("__expf");
float approximate_exp10(float) __asm__("__exp10f"), approximate_exp2(float) __asm__("exp2f");
float approximate_log(float) __asm__("__logf"), approximate_log2(float) __asm__("__log2f");
float approximate_log10(float) __asm__("__log10f"), approximate_rsqrt(float) __asm__("rsqrtf");
float approximate_powr(float, float) __asm__("__powf");
inline float approximate_sqrt(float x) { return sqrt(x); }
inline float approximate_recip(float x) { return 1 / x; }
inline float approximate_divide(float x, float y) { return x / y; }

int ilogb(float) __asm__("ilogbf"), ilogb(double) __asm__("ilogb");
inline int ilogb(half x) { return ilogb(float(x)); }
inline float nan(uint) { return __builtin_nanf(""); }
inline double nan(ulong) { return __builtin_nan(""); }

constexpr double kPi = 3.141592653589793;

// clang-format off
template <Real T> bool isequal(T x, T y) { return x == y; }
template <Real T> bool isnotequal(T x, T y) { return x != y; }
template <Real T> bool isgreater(T x, T y) { return x > y; }
template <Real T> bool isgreaterequal(T x, T y) { return x >= y; }
template <Real T> bool isless(T x, T y) { return x < y; }
template <Real T> bool islessequal(T x, T y) { return x <= y; }
template <Real T> bool islessgreater(T x, T y) { return x < y || x > y; }
template <Real T> bool isunordered(T x, T y) { return __builtin_isunordered(x, y); }
template <Real T> bool isordered(T x, T y) { return !isunordered(x, y); }
template <Real T> bool isfinite(T x) { return __builtin_isfinite(x); }
template <Real T> bool isinf(T x) { return __builtin_isinf(x); }
template <Real T> bool isnan(T x) { return __builtin_isnan(x); }
template <Real T> bool isnormal(T x) { return __builtin_isnormal(x); }
template <Real T> bool signbit(T x) { return copysign(T(1), x) < 0; }

template <Real T> T asinpi(T x) { return asin(x) / T(kPi); }
template <Real T> T acospi(T x) { return acos(x) / T(kPi); }
template <Real T> T atanpi(T x) { return atan(x) / T(kPi); }
template <Real T> T atan2pi(T y, T x) { return atan2(y, x) / T(kPi); }
template <Real T> T tanpi(T x) { return sinpi(x) / cospi(x); }
template <Real T> T sincos(T x, T* cosine) { return *cosine = cos(x), sin(x); }
template <Real T> T maxmag(T x, T y) { return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y); }
template <Real T> T minmag(T x, T y) { return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y); }
template <Real T> T degrees(T x) { return x * T(180 / kPi); }
template <Real T> T radians(T x) { return x * T(kPi / 180); }
template <Real T> T mix(T x, T y, T share) { return x + (y - x) * share; }
template <Real T> T step(T edge, T x) { return x < edge ? 0 : 1; }
template <Real T> T sign(T x) { return x > 0 ? T(1) : x < 0 ? T(-1) : x == 0 ? x : T(0); }
template <Real T> T clamp(T x, T low, T high) { return fmin(fmax(x, low), high); }
// clang-format on

template <Real T>
T smoothstep(T low, T high, T x) {
  T share = clamp<T>((x - low) / (high - low), 0, 1);
  return share * share * (3 - 2 * share);
}

template <Real T>
T powr(T x, T y) {
  bool isUndefined = (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y));
  return x < 0 || isUndefined || isunordered(x, y) ? T(__builtin_nanf("")) : pow(fabs(x), y);
}

// A float cannot hold every int, and the sign depends on its last bit.
template <Real T>
T pown(T x, int n) {
  T size = T(pow<float>(fabs(x), n));
  if constexpr (sizeof(T) == 8) size = pow<T>(fabs(x), n);
  return n & 1 ? copysign(size, x) : size;
}

template <Real T>
T rootn(T x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return __builtin_nanf("");
  // One step of Newton's method makes up for the rounding of 1 / n.
  double size = fabs(x), root = pow(size, 1.0 / n), excess = pow<double>(root, n) / size - 1;
  if (fabs(excess) < 0x1p-20) root -= root * excess / n;
  return n & 1 ? copysign(T(root), x) : T(root);
}

template <Real T>
T modf(T x, T* whole) {
  *whole = trunc(x);
  return copysign(isinf(x) ? T(0) : T(x - *whole), x);
}

template <Real T>
T fract(T x, T* whole) {
  *whole = floor(x);
  T belowOne = sizeof(T) == 8 ? 1 - 0x1p-53 : sizeof(T) == 4 ? 1 - 0x1p-24 : 1 - 0x1p-11;
  return isnan(x) || x == 0 ? x : isinf(x) ? copysign(T(0), x) : fmin(T(x - *whole), belowOne);
}

template <Real T>
T lgamma_r(T x, int* sign) {
  *sign = x > 0 ? 1 : x == 0 ? (signbit(x) ? -1 : 1) : x == floor(x) ? 0 : sinpi(x) < 0 ? -1 : 1;
  return lgamma(x);
}

template <class V>
Element<V> dot(V x, V y) {
  Element<V> sum = element(x, 0) * element(y, 0);
  for (int i = 1; i < kCountOf<V>; i++) sum = fma(element(x, i), element(y, i), sum);
  return sum;
}

template <class V>
V cross(V x, V y) {
  V result = 0;
  result.xyz = x.yzx * y.zxy - x.zxy * y.yzx;
  return result;
}

// Scaled by a power of two where the squares would overflow or vanish.
template <class V>
Element<V> scaleForSquares(V x) {
  using T = Element<V>;
  T squares = dot(x, x), scale = sizeof(T) == 8 ? 0x1p600 : sizeof(T) == 4 ? 0x1p90 : 0x1p10;
  return isinf(squares) ? T(1 / scale) : squares < T(1 / scale) ? scale : T(1);
}

template <class V>
Element<V> fast_length(V x) {
  return sqrt(dot(x, x));
}
template <class V>
Element<V> length(V x) {
  Element<V> scale = scaleForSquares(x);
  return fast_length<V>(x * scale) / scale;
}
template <class V>
V fast_normalize(V x) {
  Element<V> squares = dot(x, x);
  return squares == 0 ? x : V(x * rsqrt(squares));
}
template <class V>
V normalize(V x) {
  return fast_normalize<V>(x * scaleForSquares(x));
}
template <class V>
Element<V> distance(V x, V y) {
  return length<V>(x - y);
}
template <class V>
Element<V> fast_distance(V x, V y) {
  return fast_length<V>(x - y);
}

}  // namespace anywarp::opencl
