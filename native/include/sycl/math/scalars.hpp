// The functions of one float or double that <cmath> lacks.
#pragma once

#include <sycl/detail/basics.hpp>

#include <anywarp/single_pass.h>

#include <cmath>
#include <limits>

namespace sycl::detail::scalar {

template <class T>
inline constexpr T kPi = T(3.14159265358979323846);

// `host` is used where the device's library is not.
#define ANYWARP_SYCL_ON_DEVICE(T, name, symbol, host)     \
  T name##_on_device(T) ANYWARP_DEVICE_LIBRARY(symbol);   \
  inline T name(T x) {                                    \
    if (anywarp::is_device()) return name##_on_device(x); \
    return host;                                          \
  }
#define ANYWARP_SYCL_BOTH(name, host)                \
  ANYWARP_SYCL_ON_DEVICE(float, name, name##f, host) \
  ANYWARP_SYCL_ON_DEVICE(double, name, name, host)

inline double sinpi_on_host(double x) {
  double turn = std::remainder(x, 2), size = std::fmin(std::fabs(turn), 1 - std::fabs(turn));
  return std::copysign(std::sin(kPi<double> * size), size == 0 ? x : turn);
}
ANYWARP_SYCL_BOTH(sinpi, sinpi_on_host(x))
ANYWARP_SYCL_BOTH(cospi, sinpi_on_host(0.5 - std::fabs(std::remainder(x, 2))))
ANYWARP_SYCL_BOTH(rsqrt, 1 / std::sqrt(double(x)))
ANYWARP_SYCL_BOTH(exp10, std::pow(10, x))

#define ANYWARP_SYCL_ROUGH(name, exact)                              \
  ANYWARP_SYCL_ON_DEVICE(float, rough_##name, __##name##f, exact(x)) \
  inline double rough_##name(double x) { return exact(x); }
ANYWARP_SYCL_ROUGH(sin, std::sin)
ANYWARP_SYCL_ROUGH(cos, std::cos)
ANYWARP_SYCL_ROUGH(tan, std::tan)
ANYWARP_SYCL_ROUGH(exp, std::exp)
ANYWARP_SYCL_ROUGH(exp10, exp10)
ANYWARP_SYCL_ROUGH(log, std::log)
ANYWARP_SYCL_ROUGH(log2, std::log2)
ANYWARP_SYCL_ROUGH(log10, std::log10)
#undef ANYWARP_SYCL_ROUGH
#undef ANYWARP_SYCL_BOTH
#undef ANYWARP_SYCL_ON_DEVICE

float rough_quotient(float, float) ANYWARP_DEVICE_LIBRARY(__fdividef);
inline float rough_divide(float x, float y) {
  return anywarp::is_device() ? rough_quotient(x, y) : x / y;
}
inline double rough_divide(double x, double y) { return x / y; }

float rough_power(float, float) ANYWARP_DEVICE_LIBRARY(__powf);
inline float rough_powr(float x, float y) {
  return anywarp::is_device() ? rough_power(x, y) : std::pow(x, y);
}
inline double rough_powr(double x, double y) { return std::pow(x, y); }

template <class T>
inline constexpr T kNan = std::numeric_limits<T>::quiet_NaN();

template <class T>
T powr(T x, T y) {
  bool is_undefined = !(x >= 0) || std::isnan(y) || (y == 0 && (x == 0 || std::isinf(x))) ||
                      (x == 1 && std::isinf(y));
  return is_undefined ? kNan<T> : std::pow(std::fabs(x), y);
}

template <class T>
T pown(T x, int n) {
  if (unsigned(n) <= 4) return (n & 1 ? x : 1) * (n >= 2 ? x * x : 1) * (n == 4 ? x * x : 1);
  // A float would lose the low bits of a large exponent.
  int low = sizeof(T) == 4 && (n > 1 << 24 || n < -(1 << 24)) ? n % 256 : 0;
  T power = std::pow(x, T(n - low));
  return low ? power * std::pow(x, T(low)) : power;
}

template <class T>
T rootn(T x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return kNan<T>;
  // 1 / n is rounded, so most of the exponent is divided exactly instead.
  int exponent = 0;
  T fraction = std::isfinite(x) ? std::frexp(std::fabs(x), &exponent) : std::fabs(x);
  T root = std::pow(fraction, 1 / T(n)) * std::exp2(T(exponent % n) / T(n));
  return std::copysign(std::ldexp(root, exponent / n), n % 2 ? x : T(1));
}

// Positive unless the argument lies between an odd negative integer and the next above.
template <class T>
int sign_of_gamma(T x) {
  T below = std::floor(x);
  return (x == 0 ? std::signbit(x) : x < 0 && x != below && std::fmod(below, T(2)) != 0) ? -1 : 1;
}

}  // namespace sycl::detail::scalar
