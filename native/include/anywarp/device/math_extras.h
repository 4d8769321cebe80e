// What CUDA adds to <cmath> for host code too. These are templates so that a function of the same
// name, in the program or in a newer C library, takes their place rather than clashing.
#pragma once

#include <anywarp/qualifiers.h>
#include <math.h>

#include <type_traits>

// Accuracy comes from long double, and nothing here needs to be fast.
namespace __anywarp_host {

typedef long double Real;
static const Real kPi = 3.14159265358979323846264338327950288L;

inline Real rsqrt(Real x) { return 1 / sqrtl(x); }
inline Real rcbrt(Real x) { return 1 / cbrtl(x); }
inline Real cospi(Real x) { return sinl(kPi * (0.5L - fabsl(remainderl(x, 2)))); }
inline Real sinpi(Real x) {
  Real turn = remainderl(x, 2), size = fminl(fabsl(turn), 1 - fabsl(turn));
  return copysignl(sinl(kPi * size), size == 0 ? x : turn);
}

inline Real erfcx(Real x) {
  if (!(x > 10)) return expl(x * x) * erfcl(x);
  Real fraction = x;
  for (int depth = 24; depth > 0; depth--) fraction = x + depth / (2 * fraction);
  return 1 / (sqrtl(kPi) * fraction);
}

// Solves erf(y) = x, where `rest` is 1 - |x|, by Newton's method.
inline Real inverse_erf(Real x, Real rest) {
  if (!(rest > 0)) return rest == 0 ? x * HUGE_VALL : NAN;
  Real y = rest > 0.5L ? 0 : sqrtl(-logl(rest)), slope = 2 / sqrtl(kPi);
  for (int step = 0; step < 7; step++) {
    y += (rest > 0.5L ? (fabsl(x) - erfl(y)) * expl(y * y) : logl(erfcl(y) / rest) * erfcx(y)) /
         slope;
  }
  return copysignl(y, x);
}

inline Real erfinv(Real x) { return inverse_erf(x, 1 - fabsl(x)); }
inline Real erfcinv(Real x) { return inverse_erf(1 - x, x > 1 ? 2 - x : x); }
inline Real normcdf(Real x) { return erfcl(-x / sqrtl(2)) / 2; }
inline Real normcdfinv(Real x) { return 0 - sqrtl(2) * erfcinv(2 * x); }

}  // namespace __anywarp_host

#define ANYWARP_HOST_EXTRA \
  template <int = 0>       \
  inline
#define ANYWARP_FLOAT_OVERLOAD \
  template <int = 0>           \
  __forceinline__ __host__ __device__
#ifdef ANYWARP_SINGLE_PASS
#define ANYWARP_IF_DEVICE(Result, name, parameters, ...)                          \
  extern Result __anywarp_library_##name parameters ANYWARP_DEVICE_LIBRARY(name); \
  if (anywarp::is_device()) return __anywarp_library_##name(__VA_ARGS__);
#else
#define ANYWARP_IF_DEVICE(...)
#endif
#define ANYWARP_TYPED_EXTRA(T, name, stem) \
  ANYWARP_HOST_EXTRA T name(T x) {         \
    ANYWARP_IF_DEVICE(T, name, (T), x)     \
    return __anywarp_host::stem(x);        \
  }
#define ANYWARP_EXTRA(name)                 \
  ANYWARP_TYPED_EXTRA(double, name, name)   \
  ANYWARP_TYPED_EXTRA(float, name##f, name) \
  ANYWARP_FLOAT_OVERLOAD float name(float x) { return name##f(x); }
ANYWARP_EXTRA(rsqrt)
ANYWARP_EXTRA(rcbrt)
ANYWARP_EXTRA(sinpi)
ANYWARP_EXTRA(cospi)
ANYWARP_EXTRA(erfcx)
ANYWARP_EXTRA(erfinv)
ANYWARP_EXTRA(erfcinv)
ANYWARP_EXTRA(normcdf)
ANYWARP_EXTRA(normcdfinv)
#undef ANYWARP_EXTRA
#undef ANYWARP_TYPED_EXTRA

ANYWARP_HOST_EXTRA void sincospi(double x, double* sine, double* cosine) {
  ANYWARP_IF_DEVICE(void, sincospi, (double, double*, double*), x, sine, cosine)
  *sine = sinpi(x), *cosine = cospi(x);
}
ANYWARP_HOST_EXTRA void sincospif(float x, float* sine, float* cosine) {
  ANYWARP_IF_DEVICE(void, sincospif, (float, float*, float*), x, sine, cosine)
  *sine = sinpif(x), *cosine = cospif(x);
}
ANYWARP_FLOAT_OVERLOAD void sincospi(float x, float* sine, float* cosine) {
  sincospif(x, sine, cosine);
}
ANYWARP_FLOAT_OVERLOAD void sincos(float x, float* sine, float* cosine) {
  sincosf(x, sine, cosine);
}
#undef ANYWARP_IF_DEVICE
#undef ANYWARP_HOST_EXTRA
#undef ANYWARP_FLOAT_OVERLOAD

// The standard has these, but libstdc++ lacked them before version 14.
namespace std {
using ::acosf;
using ::asinf;
using ::atan2f;
using ::atanf;
using ::ceilf;
using ::cosf;
using ::coshf;
using ::expf;
using ::fabsf;
using ::floorf;
using ::fmodf;
using ::frexpf;
using ::ldexpf;
using ::log10f;
using ::logf;
using ::modff;
using ::powf;
using ::sinf;
using ::sinhf;
using ::sqrtf;
using ::tanf;
using ::tanhf;
}  // namespace std

// These match a float only, so that an integer argument still means the double function.
#define ANYWARP_FLOAT_ONLY(where)                                                 \
  template <class T, typename std::enable_if<__is_same(T, float), int>::type = 0> \
  __forceinline__ where float
ANYWARP_FLOAT_ONLY(__host__ __device__) exp10(T x) { return exp10f(x); }
ANYWARP_FLOAT_ONLY(__host__ __device__) j0(T x) { return j0f(x); }
ANYWARP_FLOAT_ONLY(__host__ __device__) j1(T x) { return j1f(x); }
ANYWARP_FLOAT_ONLY(__host__ __device__) jn(int order, T x) { return jnf(order, x); }
ANYWARP_FLOAT_ONLY(__host__ __device__) y0(T x) { return y0f(x); }
ANYWARP_FLOAT_ONLY(__host__ __device__) y1(T x) { return y1f(x); }
ANYWARP_FLOAT_ONLY(__host__ __device__) yn(int order, T x) { return ynf(order, x); }
ANYWARP_FLOAT_ONLY(__device__) cyl_bessel_i0(T x) { return cyl_bessel_i0f(x); }
ANYWARP_FLOAT_ONLY(__device__) cyl_bessel_i1(T x) { return cyl_bessel_i1f(x); }
#undef ANYWARP_FLOAT_ONLY
