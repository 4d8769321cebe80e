// C++20's span, for C++17.
#pragma once

#include <sycl/detail/basics.hpp>

#include <array>
#include <iterator>

namespace sycl {

inline constexpr size_t dynamic_extent = SIZE_MAX;

template <class T, size_t kExtent = dynamic_extent>
class span {
 public:
  static constexpr size_t extent = kExtent;
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using size_type = size_t;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using reference = T&;
  using iterator = T*;

  constexpr span() = default;
  constexpr span(T* first, size_t count) : first_(first), count_(count) {}
  template <class End, detail::Require<std::is_pointer_v<End>> = 0>
  constexpr span(T* first, End end) : span(first, size_t(end - first)) {}
  template <class Range,
            class Element = std::remove_pointer_t<decltype(std::data(std::declval<Range&>()))>,
            detail::Require<std::is_convertible_v<Element (*)[], T (*)[]>> = 0>
  constexpr span(Range&& all) : span(std::data(all), size_t(std::size(all))) {}

  constexpr T* data() const { return first_; }
  constexpr size_t size() const { return kExtent == dynamic_extent ? count_ : kExtent; }
  constexpr size_t size_bytes() const { return size() * sizeof(T); }
  constexpr bool empty() const { return size() == 0; }
  constexpr T* begin() const { return first_; }
  constexpr T* end() const { return first_ + size(); }
  constexpr auto rbegin() const { return std::reverse_iterator(end()); }
  constexpr auto rend() const { return std::reverse_iterator(begin()); }
  constexpr T& operator[](size_t index) const { return first_[index]; }
  constexpr T& front() const { return *first_; }
  constexpr T& back() const { return end()[-1]; }

  constexpr span<T> first(size_t count) const { return {first_, count}; }
  constexpr span<T> last(size_t count) const { return {end() - count, count}; }
  constexpr span<T> subspan(size_t offset, size_t count = dynamic_extent) const {
    return {first_ + offset, count == dynamic_extent ? size() - offset : count};
  }

 private:
  T* first_ = nullptr;
  size_t count_ = 0;
};

template <class T, class CountOrEnd>
span(T*, CountOrEnd) -> span<T>;
template <class T, size_t N>
span(T (&)[N]) -> span<T, N>;
template <class T, size_t N>
span(std::array<T, N>&) -> span<T, N>;
template <class T, size_t N>
span(const std::array<T, N>&) -> span<const T, N>;
template <class Range>
span(Range& all) -> span<std::remove_pointer_t<decltype(all.data())>>;

}  // namespace sycl
