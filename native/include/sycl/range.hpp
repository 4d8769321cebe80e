// Index spaces, and places in them. The last dimension varies fastest.
#pragma once

#include <sycl/detail/basics.hpp>

namespace sycl {
namespace detail {

template <class T>
using IfIndex =
    Require<std::is_integral_v<T> || (std::is_enum_v<T> && std::is_convertible_v<T, int>)>;

// Every kernel has these, and its optimiser finds more, and sooner, where they are not loops.
#define ANYWARP_SYCL_EACH_DIMENSION(...) \
  {                                      \
    constexpr int d = 0;                 \
    __VA_ARGS__;                         \
  }                                      \
  if constexpr (D > 1) {                 \
    constexpr int d = 1;                 \
    __VA_ARGS__;                         \
  }                                      \
  if constexpr (D > 2) {                 \
    constexpr int d = 2;                 \
    __VA_ARGS__;                         \
  }

// What `range` and `id` share.
template <class Self, int D>
class Coordinates {
  static_assert(D >= 1 && D <= 3, "an index space has 1 to 3 dimensions");

 public:
  static constexpr int dimensions = D;

  constexpr Coordinates() = default;
  template <int N = D, Require<N == 1> = 0>
  constexpr Coordinates(size_t only) : at_{only} {}
  template <int N = D, Require<N == 2> = 0>
  constexpr Coordinates(size_t first, size_t second) : at_{first, second} {}
  template <int N = D, Require<N == 3> = 0>
  constexpr Coordinates(size_t first, size_t second, size_t third) : at_{first, second, third} {}

  constexpr size_t get(int dimension) const { return at_[dimension]; }
  constexpr size_t& operator[](int dimension) { return at_[dimension]; }
  constexpr size_t operator[](int dimension) const { return at_[dimension]; }

  friend constexpr bool operator==(const Self& a, const Self& b) {
    ANYWARP_SYCL_EACH_DIMENSION(if (a[d] != b[d]) return false);
    return true;
  }
  friend constexpr bool operator!=(const Self& a, const Self& b) { return !(a == b); }

#define ANYWARP_SYCL_BINARY(op)                              \
  friend constexpr Self operator op(Self a, const Self& b) { \
    ANYWARP_SYCL_EACH_DIMENSION(a[d] = a[d] op b[d]);        \
    return a;                                                \
  }                                                          \
  template <class T, IfIndex<T> = 0>                         \
  friend constexpr Self operator op(Self a, T b) {           \
    ANYWARP_SYCL_EACH_DIMENSION(a[d] = a[d] op size_t(b));   \
    return a;                                                \
  }                                                          \
  template <class T, IfIndex<T> = 0>                         \
  friend constexpr Self operator op(T a, Self b) {           \
    ANYWARP_SYCL_EACH_DIMENSION(b[d] = size_t(a) op b[d]);   \
    return b;                                                \
  }
#define ANYWARP_SYCL_ASSIGNING(op)                                                        \
  ANYWARP_SYCL_BINARY(op)                                                                 \
  friend constexpr Self& operator op## = (Self & a, const Self& b) { return a = a op b; } \
  template <class T, IfIndex<T> = 0>                                                      \
  friend constexpr Self& operator op## = (Self & a, T b) {                                \
    return a = a op b;                                                                    \
  }
  ANYWARP_SYCL_ASSIGNING(+)
  ANYWARP_SYCL_ASSIGNING(-)
  ANYWARP_SYCL_ASSIGNING(*)
  ANYWARP_SYCL_ASSIGNING(/)
  ANYWARP_SYCL_ASSIGNING(%)
  ANYWARP_SYCL_ASSIGNING(<<)
  ANYWARP_SYCL_ASSIGNING(>>)
  ANYWARP_SYCL_ASSIGNING(&)
  ANYWARP_SYCL_ASSIGNING(|)
  ANYWARP_SYCL_ASSIGNING(^)
  ANYWARP_SYCL_BINARY(<)
  ANYWARP_SYCL_BINARY(>)
  ANYWARP_SYCL_BINARY(<=)
  ANYWARP_SYCL_BINARY(>=)
#undef ANYWARP_SYCL_ASSIGNING
#undef ANYWARP_SYCL_BINARY

  // In one dimension the built-in ones serve, so that `i > 0 && data[i - 1]` stops early.
  template <int N = D, Require<(N > 1)> = 0>
  friend constexpr Self operator&&(Self a, const Self& b) {
    ANYWARP_SYCL_EACH_DIMENSION(a[d] = a[d] && b[d]);
    return a;
  }
  template <int N = D, Require<(N > 1)> = 0>
  friend constexpr Self operator||(Self a, const Self& b) {
    ANYWARP_SYCL_EACH_DIMENSION(a[d] = a[d] || b[d]);
    return a;
  }

  friend constexpr Self operator+(const Self& a) { return a; }
  friend constexpr Self operator-(const Self& a) { return 0 - a; }
  friend constexpr Self& operator++(Self& a) { return a += 1; }
  friend constexpr Self& operator--(Self& a) { return a -= 1; }
  friend constexpr Self operator++(Self& a, int) { return ++a - 1; }
  friend constexpr Self operator--(Self& a, int) { return --a + 1; }

 private:
  size_t at_[D] = {};
};

// Only one-dimensional places convert to a number.
template <int D>
using NumberIn = std::conditional_t<D == 1, size_t, struct NoNumber>;

}  // namespace detail

template <int D = 1>
class range : public detail::Coordinates<range<D>, D> {
 public:
  using detail::Coordinates<range, D>::Coordinates;

  constexpr size_t size() const {
    size_t product = 1;
    ANYWARP_SYCL_EACH_DIMENSION(product *= this->get(d));
    return product;
  }
};
range(size_t) -> range<1>;
range(size_t, size_t) -> range<2>;
range(size_t, size_t, size_t) -> range<3>;

template <int D = 1, bool kWithOffset = true>
class item;

template <int D = 1>
class id : public detail::Coordinates<id<D>, D> {
 public:
  using detail::Coordinates<id, D>::Coordinates;
  constexpr id() = default;
  constexpr id(const range<D>& extent) { ANYWARP_SYCL_EACH_DIMENSION((*this)[d] = extent[d]); }
  template <bool kWithOffset>
  constexpr id(const item<D, kWithOffset>& place) : id(place.get_id()) {}

  constexpr operator detail::NumberIn<D>() const { return this->get(0); }

  template <class T, detail::IfIndex<T> = 0, int N = D, detail::Require<N == 1> = 0>
  friend constexpr bool operator==(const id& a, T b) {
    return a[0] == size_t(b);
  }
  template <class T, detail::IfIndex<T> = 0, int N = D, detail::Require<N == 1> = 0>
  friend constexpr bool operator==(T a, const id& b) {
    return b == a;
  }
  template <class T, detail::IfIndex<T> = 0, int N = D, detail::Require<N == 1> = 0>
  friend constexpr bool operator!=(const id& a, T b) {
    return !(a == b);
  }
  template <class T, detail::IfIndex<T> = 0, int N = D, detail::Require<N == 1> = 0>
  friend constexpr bool operator!=(T a, const id& b) {
    return !(b == a);
  }
};
id(size_t) -> id<1>;
id(size_t, size_t) -> id<2>;
id(size_t, size_t, size_t) -> id<3>;

namespace detail {

template <int D>
constexpr size_t linear(const id<D>& place, const range<D>& extent) {
  size_t index = 0;
  ANYWARP_SYCL_EACH_DIMENSION(index = index * extent[d] + place[d]);
  return index;
}

template <int D>
constexpr id<D> place_of(size_t index, const range<D>& extent) {
  id<D> place;
  for (int d = D - 1; d > 0; d--) place[d] = index % extent[d], index /= extent[d];
  place[0] = index;
  return place;
}

// Sizes in the runtime's order, in which the first varies fastest.
struct Axes {
  size_t x, y, z;
};

template <int D>
constexpr Axes axes_of(const range<D>& extent) {
  return {extent[D - 1], D > 1 ? extent[D - 2] : 1, D > 2 ? extent[0] : 1};
}

template <class Result>
constexpr Result from_axes(size_t x, [[maybe_unused]] size_t y, [[maybe_unused]] size_t z) {
  if constexpr (Result::dimensions == 1) return {x};
  if constexpr (Result::dimensions == 2) return {y, x};
  if constexpr (Result::dimensions == 3) return {z, y, x};
}

}  // namespace detail

template <int D, bool kWithOffset>
class item {
 public:
  static constexpr int dimensions = D;

  constexpr item(const id<D>& place, const range<D>& extent) : place_(place), extent_(extent) {}
  constexpr item(const item<D, !kWithOffset>& other) : item(other.get_id(), other.get_range()) {}

  constexpr id<D> get_id() const { return place_; }
  constexpr size_t get_id(int dimension) const { return place_[dimension]; }
  constexpr size_t operator[](int dimension) const { return place_[dimension]; }
  constexpr range<D> get_range() const { return extent_; }
  constexpr size_t get_range(int dimension) const { return extent_[dimension]; }
  constexpr id<D> get_offset() const { return {}; }
  constexpr size_t get_linear_id() const { return detail::linear(place_, extent_); }
  constexpr operator detail::NumberIn<D>() const { return place_[0]; }

  friend constexpr bool operator==(const item& a, const item& b) {
    return a.place_ == b.place_ && a.extent_ == b.extent_;
  }
  friend constexpr bool operator!=(const item& a, const item& b) { return !(a == b); }

 private:
  id<D> place_;
  range<D> extent_;
};

template <int D = 1>
class nd_range {
 public:
  static constexpr int dimensions = D;

  constexpr nd_range(range<D> global, range<D> local) : global_(global), local_(local) {}

  constexpr range<D> get_global_range() const { return global_; }
  constexpr range<D> get_local_range() const { return local_; }
  constexpr range<D> get_group_range() const { return global_ / local_; }
  constexpr id<D> get_offset() const { return {}; }

  friend constexpr bool operator==(const nd_range& a, const nd_range& b) {
    return a.global_ == b.global_ && a.local_ == b.local_;
  }
  friend constexpr bool operator!=(const nd_range& a, const nd_range& b) { return !(a == b); }

 private:
  range<D> global_, local_;
};

}  // namespace sycl
