// The device's mathematical functions. What is one instruction is defined here, and the rest in
// the device library. The C++ library adds its constexpr overloads, which device code may call.
#pragma once

#include <anywarp/device/float_intrinsics.h>
#include <anywarp/qualifiers.h>

#define ANYWARP_MATH extern "C" __device__

// `f` is the suffix of the C names for type T. No host has these.
#define ANYWARP_MATH_FUNCTIONS(T, f)                                                   \
  ANYWARP_MATH T norm3d##f(T, T, T), norm4d##f(T, T, T, T), norm##f(int, const T*);    \
  ANYWARP_MATH T rnorm3d##f(T, T, T), rnorm4d##f(T, T, T, T), rnorm##f(int, const T*); \
  ANYWARP_MATH T rhypot##f(T, T), cyl_bessel_i0##f(T), cyl_bessel_i1##f(T);
ANYWARP_MATH_FUNCTIONS(float, f)
ANYWARP_MATH_FUNCTIONS(double, )
#undef ANYWARP_MATH_FUNCTIONS

#ifdef __USE_FAST_MATH__
ANYWARP_DEVICE float fdividef(float x, float y) { return __fdividef(x, y); }
#else
ANYWARP_DEVICE float fdividef(float x, float y) { return x / y; }
#endif

#ifndef ANYWARP_SINGLE_PASS
#define ANYWARP_MATH_FUNCTIONS(T, f)                                                           \
  ANYWARP_DEVICE T sqrt##f(T x) { return __builtin_sqrt##f(x); }                               \
  ANYWARP_DEVICE T fabs##f(T x) { return __builtin_fabs##f(x); }                               \
  ANYWARP_DEVICE T floor##f(T x) { return __builtin_floor##f(x); }                             \
  ANYWARP_DEVICE T ceil##f(T x) { return __builtin_ceil##f(x); }                               \
  ANYWARP_DEVICE T trunc##f(T x) { return __builtin_trunc##f(x); }                             \
  ANYWARP_DEVICE T round##f(T x) { return __builtin_round##f(x); }                             \
  ANYWARP_DEVICE T rint##f(T x) { return __builtin_rint##f(x); }                               \
  ANYWARP_DEVICE T nearbyint##f(T x) { return __builtin_rint##f(x); }                          \
  ANYWARP_DEVICE long lrint##f(T x) { return (long)__builtin_rint##f(x); }                     \
  ANYWARP_DEVICE long lround##f(T x) { return (long)__builtin_round##f(x); }                   \
  ANYWARP_DEVICE long long llrint##f(T x) { return (long long)__builtin_rint##f(x); }          \
  ANYWARP_DEVICE long long llround##f(T x) { return (long long)__builtin_round##f(x); }        \
  ANYWARP_DEVICE T fmin##f(T x, T y) { return __builtin_fmin##f(x, y); }                       \
  ANYWARP_DEVICE T fmax##f(T x, T y) { return __builtin_fmax##f(x, y); }                       \
  ANYWARP_DEVICE T copysign##f(T x, T y) { return __builtin_copysign##f(x, y); }               \
  ANYWARP_DEVICE T fma##f(T x, T y, T z) { return __builtin_fma##f(x, y, z); }                 \
  ANYWARP_DEVICE T nan##f(const char*) { return __builtin_nan##f(""); }                        \
  ANYWARP_DEVICE int __isnan##f(T x) { return __builtin_isnan(x); }                            \
  ANYWARP_DEVICE int __isinf##f(T x) { return __builtin_isinf(x); }                            \
  ANYWARP_DEVICE int __finite##f(T x) { return __builtin_isfinite(x); }                        \
  ANYWARP_DEVICE int __signbit##f(T x) { return __builtin_signbit(x); }                        \
  ANYWARP_MATH T exp2##f(T), expm1##f(T), log1p##f(T), rsqrt##f(T), cbrt##f(T), rcbrt##f(T);   \
  ANYWARP_MATH T sinpi##f(T), cospi##f(T), asin##f(T), acos##f(T), atan##f(T), atan2##f(T, T); \
  ANYWARP_MATH void sincospi##f(T, T*, T*);                                                    \
  ANYWARP_MATH T sinh##f(T), cosh##f(T), tanh##f(T), asinh##f(T), acosh##f(T), atanh##f(T);    \
  ANYWARP_MATH T hypot##f(T, T);                                                               \
  ANYWARP_MATH T erf##f(T), erfc##f(T), erfcx##f(T), erfinv##f(T), erfcinv##f(T);              \
  ANYWARP_MATH T normcdf##f(T), normcdfinv##f(T), lgamma##f(T), tgamma##f(T);                  \
  ANYWARP_MATH T j0##f(T), j1##f(T), jn##f(int, T), y0##f(T), y1##f(T), yn##f(int, T);         \
  ANYWARP_MATH T fmod##f(T, T), remainder##f(T, T), remquo##f(T, T, int*), fdim##f(T, T);      \
  ANYWARP_MATH T frexp##f(T, int*), modf##f(T, T*), logb##f(T), nextafter##f(T, T);            \
  ANYWARP_MATH T ldexp##f(T, int), scalbn##f(T, int), scalbln##f(T, long);                     \
  ANYWARP_MATH int ilogb##f(T);
ANYWARP_MATH_FUNCTIONS(float, f)
ANYWARP_MATH_FUNCTIONS(double, )
#undef ANYWARP_MATH_FUNCTIONS

// The functions that --use_fast_math replaces in single precision.
ANYWARP_MATH double sin(double), cos(double), tan(double), exp(double), exp10(double);
ANYWARP_MATH double log(double), log2(double), log10(double), pow(double, double);
ANYWARP_MATH void sincos(double, double*, double*);
#ifdef __USE_FAST_MATH__
#define ANYWARP_FAST(name)                                         \
  ANYWARP_DEVICE float name##f(float x) { return __##name##f(x); } \
  ANYWARP_DEVICE float name(float x) { return __##name##f(x); }
ANYWARP_FAST(sin)
ANYWARP_FAST(cos)
ANYWARP_FAST(tan)
ANYWARP_FAST(exp)
ANYWARP_FAST(log)
ANYWARP_FAST(log2)
ANYWARP_FAST(log10)
#undef ANYWARP_FAST
ANYWARP_DEVICE float exp10f(float x) { return __exp10f(x); }
ANYWARP_DEVICE float powf(float x, float y) { return __powf(x, y); }
ANYWARP_DEVICE float pow(float x, float y) { return __powf(x, y); }
ANYWARP_DEVICE void sincosf(float x, float* sine, float* cosine) { __sincosf(x, sine, cosine); }
#else
ANYWARP_MATH float sinf(float), cosf(float), tanf(float), expf(float), exp10f(float);
ANYWARP_MATH float logf(float), log2f(float), log10f(float), powf(float, float);
ANYWARP_MATH void sincosf(float, float*, float*);
#endif

// The most negative number is its own absolute value, as on a GPU.
ANYWARP_DEVICE int abs(int x) { return __builtin_elementwise_abs(x); }
ANYWARP_DEVICE long labs(long x) { return __builtin_elementwise_abs(x); }
ANYWARP_DEVICE long long llabs(long long x) { return __builtin_elementwise_abs(x); }

// The overloads that the C++ library does not make constexpr.
ANYWARP_DEVICE long abs(long x) { return labs(x); }
ANYWARP_DEVICE long long abs(long long x) { return llabs(x); }
ANYWARP_DEVICE float frexp(float x, int* exponent) { return frexpf(x, exponent); }
ANYWARP_DEVICE float modf(float x, float* whole) { return modff(x, whole); }
ANYWARP_DEVICE float remquo(float x, float y, int* quotient) { return remquof(x, y, quotient); }
#endif
#undef ANYWARP_MATH
