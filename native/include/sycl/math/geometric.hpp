// Lengths, and products of vectors.
#pragma once

#include <sycl/math/real.hpp>

namespace sycl {
namespace detail {

// A power of two that keeps the squares of the elements from overflowing or fading.
template <class T, class Vector>
T safe_scale(const Vector& of) {
  constexpr T kStep = sizeof(T) == 4 ? 0x1p50 : 0x1p400;
  constexpr T kScale = sizeof(T) == 4 ? 0x1p90 : 0x1p600;
  T largest = 0;
  for (size_t i = 0; i < Shape<Vector>::kCount; i++)
    largest = std::fmax(largest, std::fabs(T(element(of, i))));
  return largest > kStep ? 1 / kScale : largest < 1 / kStep ? kScale : 1;
}

template <class T, class Vector>
T scaled_dot(const Vector& a, const Vector& b, T scale) {
  T sum = T(element(a, 0)) * scale * (T(element(b, 0)) * scale);
  for (size_t i = 1; i < Shape<Vector>::kCount; i++)
    sum += T(element(a, i)) * scale * (T(element(b, i)) * scale);
  return sum;
}

}  // namespace detail

template <class A, class B, class R = detail::Real<A, B>, class Element = detail::ElementOf<R>>
Element dot(A a, B b) {
  return detail::scaled_dot<detail::Computed<Element>, R>(a, b, 1);
}

template <class A, class B, class R = detail::Real<A, B>>
R cross(A a, B b) {
  static_assert(R::size() == 3 || R::size() == 4, "cross takes 3 or 4 elements");
  R product{};
  for (int i = 0; i < 3; i++)
    product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
  return product;
}

template <class A, class Element = detail::ElementOf<detail::Real<A>>>
Element length(A a) {
  auto scale = detail::safe_scale<detail::Computed<Element>>(a);
  return std::sqrt(detail::scaled_dot(a, a, scale)) / scale;
}

template <class A, class R = detail::Real<A>>
R normalize(A a) {
  using T = detail::Computed<detail::ElementOf<R>>;
  T scale = detail::safe_scale<T>(a), square = detail::scaled_dot(a, a, scale);
  T inverse = square == 0 ? 1 : detail::scalar::rsqrt(square);
  return detail::map<R>([&](T x) { return x * scale * inverse; }, a);
}

template <class A, class Element = detail::ElementOf<detail::Real<A>>>
Element fast_length(A a) {
  return sycl::sqrt(sycl::dot(a, a));
}

template <class A, class R = detail::Real<A>>
R fast_normalize(A a) {
  auto square = sycl::dot(a, a);
  return square == 0 ? R(a) : R(a * sycl::rsqrt(square));
}

template <class A, class B, class R = detail::Real<A, B>>
detail::ElementOf<R> distance(A a, B b) {
  return sycl::length(a - b);
}

template <class A, class B, class R = detail::Real<A, B>>
detail::ElementOf<R> fast_distance(A a, B b) {
  return sycl::fast_length(a - b);
}

}  // namespace sycl
