// The math and common functions of half, float and double, and of vectors of them.
// All are templates, so that under `using namespace sycl` those of <cmath> win a tie.
#pragma once

#include <sycl/marray.hpp>
#include <sycl/math/scalars.hpp>
#include <sycl/vec.hpp>

namespace sycl {
namespace detail {

// The first vector among the operands, or else the type of their sum.
template <class... Operands>
struct Common;
template <class T>
struct Common<T> {
  using Type = Holding<T>;
};
template <class A, class B, class... Rest>
struct Common<A, B, Rest...> {
  static auto pair() {
    if constexpr (is_many<A> || !(is_many<B> || is_number<B>) || std::is_same_v<A, B>) {
      return Holding<A>();
    } else if constexpr (is_many<B>) {
      return Holding<B>();
    } else {
      return A() + B();
    }
  }
  using Type = typename Common<decltype(pair()), Rest...>::Type;
};

template <class... Operands>
using CommonOf =
    typename std::enable_if_t<(is_number<ElementOf<Operands>> && ...), Common<Operands...>>::Type;
template <class... Operands>
using Real = std::enable_if_t<is_real<ElementOf<CommonOf<Operands...>>>, CommonOf<Operands...>>;

// Applies `function(x, second)` to each element, and stores the second results.
template <class Result, class Second, class Function, class... Operands>
Result map_two(Second& seconds, Function function, const Operands&... operands) {
  Result firsts{};
  for (size_t i = 0; i < Shape<Result>::kCount; i++) {
    Computed<ElementOf<Second>> second;
    element(firsts, i) = function(&second, element(operands, i)...);
    element(seconds, i) = second;
  }
  return firsts;
}

}  // namespace detail

// In `formula` the operands are x, y and z, and T is float or double.
#define ANYWARP_SYCL_FORMULA(parameters, formula, ...) \
  using T = detail::Computed<detail::ElementOf<R>>;    \
  return detail::map<R>([] parameters { return formula; }, __VA_ARGS__)
#define ANYWARP_SYCL_REAL1(name, formula)       \
  template <class A, class R = detail::Real<A>> \
  R name(A a) {                                 \
    ANYWARP_SYCL_FORMULA((T x), formula, a);    \
  }
#define ANYWARP_SYCL_REAL2(name, formula)                   \
  template <class A, class B, class R = detail::Real<A, B>> \
  R name(A a, B b) {                                        \
    ANYWARP_SYCL_FORMULA((T x, T y), formula, a, b);        \
  }
#define ANYWARP_SYCL_REAL3(name, formula)                               \
  template <class A, class B, class C, class R = detail::Real<A, B, C>> \
  R name(A a, B b, C c) {                                               \
    ANYWARP_SYCL_FORMULA((T x, T y, T z), formula, a, b, c);            \
  }
#define ANYWARP_SYCL_WITH_INTEGER(name, formula)                           \
  template <class A, class B, class R = detail::Real<A>,                   \
            detail::Require<std::is_integral_v<detail::ElementOf<B>>> = 0> \
  R name(A a, B b) {                                                       \
    ANYWARP_SYCL_FORMULA((T x, int n), formula, a, b);                     \
  }
#define ANYWARP_SYCL_WITH_SECOND(name, Second, formula)                             \
  template <class A, class Pointer, class R = detail::Real<A>>                      \
  R name(A a, Pointer to) {                                                         \
    using T = detail::Computed<detail::ElementOf<R>>;                               \
    return detail::map_two<R>(*to, [](Second* second, T x) { return formula; }, a); \
  }
#define ANYWARP_SYCL_STANDARD1(name) ANYWARP_SYCL_REAL1(name, std::name(x))
#define ANYWARP_SYCL_STANDARD2(name) ANYWARP_SYCL_REAL2(name, std::name(x, y))

// clang-format off
ANYWARP_SYCL_STANDARD1(acos) ANYWARP_SYCL_STANDARD1(acosh) ANYWARP_SYCL_STANDARD1(asin)
ANYWARP_SYCL_STANDARD1(asinh) ANYWARP_SYCL_STANDARD1(atan) ANYWARP_SYCL_STANDARD1(atanh)
ANYWARP_SYCL_STANDARD1(cbrt) ANYWARP_SYCL_STANDARD1(ceil) ANYWARP_SYCL_STANDARD1(cos)
ANYWARP_SYCL_STANDARD1(cosh) ANYWARP_SYCL_STANDARD1(erf) ANYWARP_SYCL_STANDARD1(erfc)
ANYWARP_SYCL_STANDARD1(exp) ANYWARP_SYCL_STANDARD1(exp2) ANYWARP_SYCL_STANDARD1(expm1)
ANYWARP_SYCL_STANDARD1(fabs) ANYWARP_SYCL_STANDARD1(floor) ANYWARP_SYCL_STANDARD1(lgamma)
ANYWARP_SYCL_STANDARD1(log) ANYWARP_SYCL_STANDARD1(log10) ANYWARP_SYCL_STANDARD1(log1p)
ANYWARP_SYCL_STANDARD1(log2) ANYWARP_SYCL_STANDARD1(logb) ANYWARP_SYCL_STANDARD1(rint)
ANYWARP_SYCL_STANDARD1(round) ANYWARP_SYCL_STANDARD1(sin) ANYWARP_SYCL_STANDARD1(sinh)
ANYWARP_SYCL_STANDARD1(sqrt) ANYWARP_SYCL_STANDARD1(tan) ANYWARP_SYCL_STANDARD1(tanh)
ANYWARP_SYCL_STANDARD1(tgamma) ANYWARP_SYCL_STANDARD1(trunc)
ANYWARP_SYCL_STANDARD2(atan2) ANYWARP_SYCL_STANDARD2(copysign) ANYWARP_SYCL_STANDARD2(fdim)
ANYWARP_SYCL_STANDARD2(fmax) ANYWARP_SYCL_STANDARD2(fmin) ANYWARP_SYCL_STANDARD2(fmod)
ANYWARP_SYCL_STANDARD2(hypot) ANYWARP_SYCL_STANDARD2(pow) ANYWARP_SYCL_STANDARD2(remainder)

ANYWARP_SYCL_REAL1(acospi, std::acos(x) / detail::scalar::kPi<T>)
ANYWARP_SYCL_REAL1(asinpi, std::asin(x) / detail::scalar::kPi<T>)
ANYWARP_SYCL_REAL1(atanpi, std::atan(x) / detail::scalar::kPi<T>)
ANYWARP_SYCL_REAL2(atan2pi, std::atan2(x, y) / detail::scalar::kPi<T>)
ANYWARP_SYCL_REAL1(sinpi, detail::scalar::sinpi(x))
ANYWARP_SYCL_REAL1(cospi, detail::scalar::cospi(x))
ANYWARP_SYCL_REAL1(tanpi, detail::scalar::sinpi(x) / detail::scalar::cospi(x))
ANYWARP_SYCL_REAL1(exp10, detail::scalar::exp10(x))
ANYWARP_SYCL_REAL1(rsqrt, detail::scalar::rsqrt(x))
ANYWARP_SYCL_REAL2(powr, detail::scalar::powr(x, y))
ANYWARP_SYCL_REAL2(maxmag, std::fabs(x) > std::fabs(y) ? x : std::fabs(y) > std::fabs(x) ? y : std::fmax(x, y))
ANYWARP_SYCL_REAL2(minmag, std::fabs(x) < std::fabs(y) ? x : std::fabs(y) < std::fabs(x) ? y : std::fmin(x, y))
ANYWARP_SYCL_REAL3(mad, x * y + z)
ANYWARP_SYCL_WITH_INTEGER(ldexp, std::ldexp(x, n))
ANYWARP_SYCL_WITH_INTEGER(pown, detail::scalar::pown(x, n))
ANYWARP_SYCL_WITH_INTEGER(rootn, detail::scalar::rootn(x, n))
ANYWARP_SYCL_WITH_SECOND(frexp, int, std::frexp(x, second))
ANYWARP_SYCL_WITH_SECOND(modf, T, std::modf(x, second))
ANYWARP_SYCL_WITH_SECOND(sincos, T, (*second = std::cos(x), std::sin(x)))
ANYWARP_SYCL_WITH_SECOND(lgamma_r, int, (*second = detail::scalar::sign_of_gamma(x), std::lgamma(x)))

ANYWARP_SYCL_REAL1(abs, std::fabs(x))
ANYWARP_SYCL_REAL2(max, std::fmax(x, y))
ANYWARP_SYCL_REAL2(min, std::fmin(x, y))
ANYWARP_SYCL_REAL3(clamp, std::fmin(std::fmax(x, y), z))
ANYWARP_SYCL_REAL1(degrees, x * T(180 / detail::scalar::kPi<double>))
ANYWARP_SYCL_REAL1(radians, x * T(detail::scalar::kPi<double> / 180))
ANYWARP_SYCL_REAL1(sign, x > 0 ? T(1) : x < 0 ? T(-1) : x == 0 ? x : T(0))
ANYWARP_SYCL_REAL2(step, T(y < x ? 0 : 1))
ANYWARP_SYCL_REAL3(mix, x + (y - x) * z)
ANYWARP_SYCL_REAL3(smoothstep, (z = sycl::clamp((z - x) / (y - x), 0, 1), z * z * (3 - 2 * z)))

namespace native {
ANYWARP_SYCL_REAL1(sin, detail::scalar::rough_sin(x))
ANYWARP_SYCL_REAL1(cos, detail::scalar::rough_cos(x))
ANYWARP_SYCL_REAL1(tan, detail::scalar::rough_tan(x))
ANYWARP_SYCL_REAL1(exp, detail::scalar::rough_exp(x))
ANYWARP_SYCL_REAL1(exp10, detail::scalar::rough_exp10(x))
ANYWARP_SYCL_REAL1(log, detail::scalar::rough_log(x))
ANYWARP_SYCL_REAL1(log2, detail::scalar::rough_log2(x))
ANYWARP_SYCL_REAL1(log10, detail::scalar::rough_log10(x))
ANYWARP_SYCL_REAL1(recip, detail::scalar::rough_divide(T(1), x))
ANYWARP_SYCL_REAL2(divide, detail::scalar::rough_divide(x, y))
ANYWARP_SYCL_REAL2(powr, detail::scalar::rough_powr(x, y))
using sycl::exp2, sycl::rsqrt, sycl::sqrt;
}  // namespace native

// Unlike the native functions, these must be right for large arguments.
namespace half_precision {
using native::exp, native::exp2, native::exp10, native::log, native::log2, native::log10;
using sycl::cos, sycl::powr, sycl::rsqrt, sycl::sin, sycl::sqrt, sycl::tan;
ANYWARP_SYCL_REAL1(recip, 1 / x)
ANYWARP_SYCL_REAL2(divide, x / y)
}  // namespace half_precision
// clang-format on

template <class A, class B, class C, class R = detail::Real<A, B, C>>
R fma(A a, B b, C c) {
  using T = detail::ElementOf<R>;
  auto fused = [](T x, T y, T z) -> T {
    if constexpr (!detail::is_narrow<T>) {
      return std::fma(x, y, z);
    } else if constexpr (!std::is_same_v<T, half>) {
      return std::fma(float(x), float(y), float(z));
    } else if (anywarp::is_device()) {
      return bit_cast<T>(__builtin_elementwise_fma(bit_cast<_Float16>(x), bit_cast<_Float16>(y),
                                                   bit_cast<_Float16>(z)));
    } else {
      return std::fma(double(x), double(y), double(z));
    }
  };
  return detail::map<R>(fused, a, b, c);
}

template <class A, class B, class R = detail::Real<A, B>>
R nextafter(A a, B b) {
  using T = detail::ElementOf<R>;
  auto next = [](T x, T y) -> T {
    if constexpr (detail::is_narrow<T>) {
      if (!(x < y || x > y)) return x == y ? y : x + y;
      if (x == 0) return T::from_bits(y < 0 ? 0x8001 : 1);
      return T::from_bits(bit_cast<std::uint16_t>(x) + ((x < y) == (x > 0) ? 1 : -1));
    } else {
      return std::nextafter(x, y);
    }
  };
  return detail::map<R>(next, a, b);
}

template <class A, class Pointer, class R = detail::Real<A>>
R fract(A a, Pointer whole) {
  using Element = detail::ElementOf<R>;
  using T = detail::Computed<Element>;
  auto split = [](T* below, T x) {
    T most = 1 - T(std::numeric_limits<Element>::epsilon()) / 2;
    *below = std::floor(x);
    if (x == 0 || std::isnan(x)) return x;
    return std::isinf(x) ? std::copysign(T(0), x) : std::fmin(x - *below, most);
  };
  return detail::map_two<R>(*whole, split, a);
}

template <class A, class B, class Pointer, class R = detail::Real<A, B>>
R remquo(A a, B b, Pointer quotient) {
  using T = detail::Computed<detail::ElementOf<R>>;
  return detail::map_two<R>(
      *quotient, [](int* low, T x, T y) { return std::remquo(x, y, low); }, a, b);
}

template <class A, class R = detail::Holding<detail::Real<A>, int>>
R ilogb(A a) {
  return detail::map<R>([](detail::Computed<detail::ElementOf<A>> x) { return std::ilogb(x); }, a);
}

// The code is dropped, since not every device keeps a NaN's payload.
template <class A, class Code = detail::ElementOf<A>, detail::Require<std::is_unsigned_v<Code>> = 0>
auto nan(A) {
  using T = std::conditional_t<sizeof(Code) == 2, half,
                               std::conditional_t<sizeof(Code) == 4, float, double>>;
  return detail::Holding<A, T>(detail::scalar::kNan<T>);
}

#undef ANYWARP_SYCL_STANDARD2
#undef ANYWARP_SYCL_STANDARD1
#undef ANYWARP_SYCL_WITH_SECOND
#undef ANYWARP_SYCL_WITH_INTEGER
#undef ANYWARP_SYCL_REAL3
#undef ANYWARP_SYCL_REAL2
#undef ANYWARP_SYCL_REAL1
#undef ANYWARP_SYCL_FORMULA

}  // namespace sycl
