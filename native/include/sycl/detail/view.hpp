// What all accessors share: subscripts and iteration over a box within an array.
#pragma once

#include <sycl/range.hpp>

#include <iterator>

namespace sycl::detail {

// An accessor of no dimensions has one element.
constexpr int stored(int dimensions) { return dimensions ? dimensions : 1; }

template <class T, int D>
class BoxIterator {
 public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using reference = T&;

  BoxIterator() = default;
  BoxIterator(T* first, range<D> extent, range<D> whole)
      : first_(first), extent_(extent), whole_(whole) {}
  operator BoxIterator<const T, D>() const {
    return BoxIterator<const T, D>(first_, extent_, whole_) + at_;
  }

  T& operator[](difference_type n) const {
    return first_[linear(place_of(at_ + n, extent_), whole_)];
  }
  T& operator*() const { return (*this)[0]; }
  T* operator->() const { return &**this; }
  BoxIterator& operator+=(difference_type n) { return at_ += n, *this; }
  BoxIterator& operator-=(difference_type n) { return *this += -n; }
  BoxIterator& operator++() { return *this += 1; }
  BoxIterator& operator--() { return *this -= 1; }
  BoxIterator operator++(int) { return ++*this - 1; }
  BoxIterator operator--(int) { return --*this + 1; }
  friend BoxIterator operator+(BoxIterator a, difference_type n) { return a += n; }
  friend BoxIterator operator+(difference_type n, BoxIterator a) { return a += n; }
  friend BoxIterator operator-(BoxIterator a, difference_type n) { return a -= n; }
  difference_type operator-(const BoxIterator& other) const { return at_ - other.at_; }
  bool operator==(const BoxIterator& other) const { return at_ == other.at_; }
  bool operator!=(const BoxIterator& other) const { return at_ != other.at_; }
  bool operator<(const BoxIterator& other) const { return at_ < other.at_; }
  bool operator>(const BoxIterator& other) const { return at_ > other.at_; }
  bool operator<=(const BoxIterator& other) const { return at_ <= other.at_; }
  bool operator>=(const BoxIterator& other) const { return at_ >= other.at_; }

 private:
  T* first_ = nullptr;
  range<D> extent_, whole_;
  difference_type at_ = 0;
};

template <class T>
struct Plane {
  T* first;
  size_t width;
  T* operator[](size_t row) const { return first + row * width; }
};

// `Self` gives `first_element()`, and the range of the array as `whole_range()`.
template <class Self, class T, int kDimensions>
class View {
  static constexpr int D = stored(kDimensions);

 public:
  using value_type = T;
  using reference = T&;
  using const_reference = const T&;
  using iterator = std::conditional_t<D == 1, T*, BoxIterator<T, D>>;
  using const_iterator = std::conditional_t<D == 1, const T*, BoxIterator<const T, D>>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = size_t;

  range<D> get_range() const { return extent_; }
  size_t size() const noexcept { return extent_.size(); }
  size_t byte_size() const noexcept { return size() * sizeof(T); }
  size_t max_size() const noexcept { return PTRDIFF_MAX / sizeof(T); }
  bool empty() const noexcept { return size() == 0; }
  size_t get_count() const { return size(); }
  size_t get_size() const { return byte_size(); }

  T& operator[](id<D> place) const { return first()[linear(place, whole())]; }
  template <bool kWithOffset>
  T& operator[](const item<D, kWithOffset>& place) const {
    return (*this)[place.get_id()];
  }
  decltype(auto) operator[](size_t index) const {
    if constexpr (D == 1) return first()[index];
    if constexpr (D == 2) return first() + index * whole()[1];
    if constexpr (D == 3) return Plane<T>{first() + index * whole()[1] * whole()[2], whole()[2]};
  }
  operator std::conditional_t<kDimensions == 0, T&, NoNumber>() const { return *first(); }

  iterator begin() const noexcept {
    if constexpr (D == 1) {
      return first();
    } else {
      return {first(), extent_, whole()};
    }
  }
  iterator end() const noexcept { return begin() + size(); }
  const_iterator cbegin() const noexcept { return begin(); }
  const_iterator cend() const noexcept { return end(); }
  reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }
  const_reverse_iterator crbegin() const noexcept { return const_reverse_iterator(cend()); }
  const_reverse_iterator crend() const noexcept { return const_reverse_iterator(cbegin()); }

  friend bool operator==(const Self& a, const Self& b) {
    return a.first() == b.first() && a.extent_ == b.extent_;
  }
  friend bool operator!=(const Self& a, const Self& b) { return !(a == b); }

 protected:
  range<D> extent_;

 private:
  T* first() const { return static_cast<const Self*>(this)->first_element(); }
  range<D> whole() const { return static_cast<const Self*>(this)->whole_range(); }
};

// Assignment to the one element of an accessor of no dimensions.
#define ANYWARP_SYCL_ASSIGN_ELEMENT(Self, T, D)                      \
  template <int N = D, detail::Require<N == 0> = 0>                  \
  const Self& operator=(const std::remove_const_t<T>& value) const { \
    return *this->begin() = value, *this;                            \
  }

}  // namespace sycl::detail
