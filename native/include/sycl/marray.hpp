// Arrays with element-wise operators.
#pragma once

#include <sycl/detail/elementwise.hpp>
#include <sycl/range.hpp>

namespace sycl {

template <class T, size_t N>
class marray : public detail::Elementwise<marray<T, N>, T, marray<bool, N>> {
 public:
  using value_type = T;
  using reference = T&;
  using const_reference = const T&;
  using iterator = T*;
  using const_iterator = const T*;
  template <class U>
  using anywarp_holding = marray<U, N>;

  constexpr marray() = default;
  explicit constexpr marray(const T& all) { *this = all; }
  template <class... Parts, detail::IfParts<T, N, Parts...> = 0>
  constexpr marray(const Parts&... parts) {
    detail::concatenate(at_, parts...);
  }
  template <class Scalar, detail::IfScalarFor<Scalar, T> = 0>
  constexpr marray& operator=(const Scalar& all) {
    for (T& each : at_) each = all;
    return *this;
  }

  static constexpr size_t size() noexcept { return N; }
  constexpr T& operator[](size_t index) { return at_[index]; }
  constexpr const T& operator[](size_t index) const { return at_[index]; }
  constexpr operator std::conditional_t<N == 1, T, detail::NoNumber>() const { return at_[0]; }
  constexpr T* begin() { return at_; }
  constexpr T* end() { return at_ + N; }
  constexpr const T* begin() const { return at_; }
  constexpr const T* end() const { return at_ + N; }

 private:
  T at_[N] = {};
};

template <class T, class... Rest>
marray(T, Rest...) -> marray<T, 1 + sizeof...(Rest)>;

ANYWARP_SYCL_ALIASES(marray, m)
ANYWARP_SYCL_SIZES(marray, mbool, bool)

}  // namespace sycl
