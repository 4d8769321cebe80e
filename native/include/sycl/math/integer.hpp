// The functions of integers, and of vectors of them.
#pragma once

#include <sycl/math/real.hpp>

namespace sycl {
namespace detail {

// Scalars must agree in size and sign, or a negative one would silently become huge.
template <class T, class Other>
inline constexpr bool suits =
    std::is_integral_v<ElementOf<Other>> &&
    (is_many<T> != is_many<Other> ||
     (sizeof(ElementOf<T>) == sizeof(ElementOf<Other>) &&
      std::is_signed_v<ElementOf<T>> == std::is_signed_v<ElementOf<Other>>));
template <class T, class... Others>
using Integer = std::enable_if_t<
    std::is_integral_v<ElementOf<T>> && (suits<T, Others> && ...),
    std::conditional_t<(is_many<Others> || ...), CommonOf<T, Others...>, Holding<T>>>;

namespace scalar {

template <class T>
inline constexpr int kBits = 8 * sizeof(T);
template <class T>
using Doubled =
    std::conditional_t<sizeof(T) == 8,
                       std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>,
                       std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;

template <class T, class Wide>
T saturated(Wide value) {
  constexpr Wide kLeast = std::numeric_limits<T>::min(), kMost = std::numeric_limits<T>::max();
  return value < kLeast ? kLeast : value > kMost ? kMost : value;
}

}  // namespace scalar
}  // namespace detail

// In `formula` the operands are x, y and z of type T. U is T without a sign.
#define ANYWARP_SYCL_INTEGER(name, types, given, parameters, formula, ...)           \
  template <ANYWARP_SYCL_LIST types, class = void>                                   \
  R name given {                                                                     \
    using T = detail::ElementOf<R>;                                                  \
    using U [[maybe_unused]] = std::make_unsigned_t<T>;                              \
    using detail::scalar::Doubled, detail::scalar::kBits, detail::scalar::saturated; \
    return detail::map<R>([] parameters { return T(formula); }, __VA_ARGS__);        \
  }
#define ANYWARP_SYCL_LIST(...) __VA_ARGS__
#define ANYWARP_SYCL_INTEGER1(name, formula) \
  ANYWARP_SYCL_INTEGER(name, (class A, class R = detail::Integer<A>), (A a), (T x), formula, a)
#define ANYWARP_SYCL_INTEGER2(name, formula)                                                  \
  ANYWARP_SYCL_INTEGER(name, (class A, class B, class R = detail::Integer<A, B>), (A a, B b), \
                       (T x, T y), formula, a, b)
#define ANYWARP_SYCL_INTEGER3(name, formula)                                                  \
  ANYWARP_SYCL_INTEGER(name, (class A, class B, class C, class R = detail::Integer<A, B, C>), \
                       (A a, B b, C c), (T x, T y, T z), formula, a, b, c)

// clang-format off
ANYWARP_SYCL_INTEGER1(abs, x > 0 ? U(x) : U(-U(x)))
ANYWARP_SYCL_INTEGER1(clz, __builtin_clzg(U(x), kBits<T>))
ANYWARP_SYCL_INTEGER1(ctz, __builtin_ctzg(U(x), kBits<T>))
ANYWARP_SYCL_INTEGER1(popcount, __builtin_popcountg(U(x)))
ANYWARP_SYCL_INTEGER2(max, x < y ? y : x)
ANYWARP_SYCL_INTEGER2(min, y < x ? y : x)
ANYWARP_SYCL_INTEGER2(abs_diff, x < y ? U(y) - U(x) : U(x) - U(y))
ANYWARP_SYCL_INTEGER2(add_sat, __builtin_elementwise_add_sat(x, y))
ANYWARP_SYCL_INTEGER2(sub_sat, __builtin_elementwise_sub_sat(x, y))
ANYWARP_SYCL_INTEGER2(hadd, (x >> 1) + (y >> 1) + (x & y & 1))
ANYWARP_SYCL_INTEGER2(rhadd, (x >> 1) + (y >> 1) + ((x | y) & 1))
ANYWARP_SYCL_INTEGER2(mul_hi, Doubled<T>(x) * y >> kBits<T>)
ANYWARP_SYCL_INTEGER2(mul24, U(x) * U(y))
ANYWARP_SYCL_INTEGER2(rotate, U(x) << (U(y) % kBits<T>) | U(x) >> (U(-U(y)) % kBits<T>))
ANYWARP_SYCL_INTEGER3(clamp, sycl::min(sycl::max(x, y), z))
ANYWARP_SYCL_INTEGER3(mad24, U(x) * U(y) + U(z))
ANYWARP_SYCL_INTEGER3(mad_hi, U(sycl::mul_hi(x, y)) + U(z))
ANYWARP_SYCL_INTEGER3(mad_sat, saturated<T>(Doubled<T>(x) * y + z))
// clang-format on

#undef ANYWARP_SYCL_INTEGER3
#undef ANYWARP_SYCL_INTEGER2
#undef ANYWARP_SYCL_INTEGER1
#undef ANYWARP_SYCL_LIST
#undef ANYWARP_SYCL_INTEGER

template <class A, class B, class T = detail::ElementOf<detail::Integer<A>>>
auto upsample(A high, B low) {
  static_assert(sizeof(T) < 8, "no integer is wider");
  using Signed = detail::SignedOfSize<2 * sizeof(T)>;
  using Unsigned = std::make_unsigned_t<Signed>;
  using R = detail::Holding<A, std::conditional_t<std::is_signed_v<T>, Signed, Unsigned>>;
  auto join = [](T x, std::make_unsigned_t<T> y) { return Unsigned(x) << 8 * sizeof(T) | y; };
  return detail::map<R>(join, high, low);
}

}  // namespace sycl
