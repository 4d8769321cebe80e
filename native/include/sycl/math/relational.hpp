// Tests of numbers, and choices by their results.
#pragma once

#include <sycl/math/real.hpp>

namespace sycl {
namespace detail {

// A vec is true where its top bit is set.
template <class Mask>
bool holds(const Mask& mask, size_t index) {
  using T = ElementOf<Mask>;
  T each = element(mask, index);
  if constexpr (std::is_same_v<T, bool>) {
    return each;
  } else {
    return SignedOfSize<sizeof(T)>(each) < 0;
  }
}

}  // namespace detail

#define ANYWARP_SYCL_TEST1(name, formula)                                                     \
  template <class A, class R = detail::Real<A>, class Mask = typename detail::Shape<R>::Mask> \
  Mask name(A a) {                                                                            \
    using Element = detail::ElementOf<R>;                                                     \
    return detail::map_test<Mask>([](detail::Computed<Element> x) { return formula; }, a);    \
  }
#define ANYWARP_SYCL_TEST2(name, formula)                                  \
  template <class A, class B, class R = detail::Real<A, B>,                \
            class Mask = typename detail::Shape<R>::Mask>                  \
  Mask name(A a, B b) {                                                    \
    using T = detail::Computed<detail::ElementOf<R>>;                      \
    return detail::map_test<Mask>([](T x, T y) { return formula; }, a, b); \
  }
// clang-format off
ANYWARP_SYCL_TEST1(isfinite, std::isfinite(x))
ANYWARP_SYCL_TEST1(isinf, std::isinf(x))
ANYWARP_SYCL_TEST1(isnan, std::isnan(x))
ANYWARP_SYCL_TEST1(isnormal, std::isfinite(x) && std::fabs(x) >= std::numeric_limits<Element>::min())
ANYWARP_SYCL_TEST1(signbit, std::signbit(x))
ANYWARP_SYCL_TEST2(isequal, x == y)
ANYWARP_SYCL_TEST2(isnotequal, x != y)
ANYWARP_SYCL_TEST2(isgreater, x > y)
ANYWARP_SYCL_TEST2(isgreaterequal, x >= y)
ANYWARP_SYCL_TEST2(isless, x < y)
ANYWARP_SYCL_TEST2(islessequal, x <= y)
ANYWARP_SYCL_TEST2(islessgreater, x < y || x > y)
ANYWARP_SYCL_TEST2(isordered, !std::isunordered(x, y))
ANYWARP_SYCL_TEST2(isunordered, std::isunordered(x, y))
// clang-format on
#undef ANYWARP_SYCL_TEST2
#undef ANYWARP_SYCL_TEST1

template <class Mask, detail::Require<std::is_integral_v<detail::ElementOf<Mask>>> = 0>
bool any(Mask mask) {
  bool found = false;
  for (size_t i = 0; i < detail::Shape<Mask>::kCount; i++) found |= detail::holds(mask, i);
  return found;
}

template <class Mask, detail::Require<std::is_integral_v<detail::ElementOf<Mask>>> = 0>
bool all(Mask mask) {
  bool found = true;
  for (size_t i = 0; i < detail::Shape<Mask>::kCount; i++) found &= detail::holds(mask, i);
  return found;
}

template <class A, class B, class Mask, class R = detail::CommonOf<A, B>>
R select(A otherwise, B chosen, Mask mask) {
  using T = detail::ElementOf<R>;
  auto choose = [](T x, T y, auto each) {
    return (detail::is_many<Mask> ? detail::holds(each, 0) : bool(each)) ? y : x;
  };
  return detail::map<R>(choose, otherwise, chosen, mask);
}

template <class A, class B, class C, class R = detail::CommonOf<A, B, C>>
R bitselect(A otherwise, B chosen, C mask) {
  using T = detail::ElementOf<R>;
  using Bits = detail::SignedOfSize<sizeof(T)>;
  auto choose = [](T x, T y, T z) {
    Bits taken = bit_cast<Bits>(z);
    return bit_cast<T>(Bits((bit_cast<Bits>(x) & ~taken) | (bit_cast<Bits>(y) & taken)));
  };
  return detail::map<R>(choose, otherwise, chosen, mask);
}

}  // namespace sycl
