// Short vectors and their swizzles.
#pragma once

#include <sycl/detail/elementwise.hpp>
#include <sycl/detail/rounding.hpp>
#include <sycl/range.hpp>

namespace sycl {

template <class T, int N>
class vec;

struct elem {
  static constexpr int x = 0, y = 1, z = 2, w = 3, r = 0, g = 1, b = 2, a = 3;
  static constexpr int s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5, s6 = 6, s7 = 7;
  static constexpr int s8 = 8, s9 = 9, sA = 10, sB = 11, sC = 12, sD = 13, sE = 14, sF = 15;
};

namespace detail {

template <class T, int... kPlaces>
class Swizzle;

// Three elements take the room of four.
constexpr int padded(int count) { return count == 3 ? 4 : count; }

template <int kFirst, int kStep, class Vector, int... kCounted>
auto every(Vector& from, std::integer_sequence<int, kCounted...>) {
  constexpr int kLast = Vector::size() - 1;
  return from.template swizzle<(kFirst + kStep * kCounted < kLast ? kFirst + kStep * kCounted
                                                                  : kLast)...>();
}

}  // namespace detail

// The named parts of a class that has `operator[]`, `swizzle` and N elements.
#define ANYWARP_SYCL_ELEMENT(name, qualifier)                        \
  constexpr qualifier T& name() qualifier {                          \
    static_assert(elem::name < N, "the vector has no such element"); \
    return (*this)[elem::name];                                      \
  }
#define ANYWARP_SYCL_HALF(name, first, step, qualifier)                                       \
  auto name() qualifier {                                                                     \
    return detail::every<first, step>(*this, std::make_integer_sequence<int, (N + 1) / 2>()); \
  }
// clang-format off
#define ANYWARP_SYCL_PARTS(q)                                                                      \
  ANYWARP_SYCL_ELEMENT(x, q) ANYWARP_SYCL_ELEMENT(y, q) ANYWARP_SYCL_ELEMENT(z, q)                 \
  ANYWARP_SYCL_ELEMENT(w, q) ANYWARP_SYCL_ELEMENT(r, q) ANYWARP_SYCL_ELEMENT(g, q)                 \
  ANYWARP_SYCL_ELEMENT(b, q) ANYWARP_SYCL_ELEMENT(a, q) ANYWARP_SYCL_ELEMENT(s0, q)                \
  ANYWARP_SYCL_ELEMENT(s1, q) ANYWARP_SYCL_ELEMENT(s2, q) ANYWARP_SYCL_ELEMENT(s3, q)              \
  ANYWARP_SYCL_ELEMENT(s4, q) ANYWARP_SYCL_ELEMENT(s5, q) ANYWARP_SYCL_ELEMENT(s6, q)              \
  ANYWARP_SYCL_ELEMENT(s7, q) ANYWARP_SYCL_ELEMENT(s8, q) ANYWARP_SYCL_ELEMENT(s9, q)              \
  ANYWARP_SYCL_ELEMENT(sA, q) ANYWARP_SYCL_ELEMENT(sB, q) ANYWARP_SYCL_ELEMENT(sC, q)              \
  ANYWARP_SYCL_ELEMENT(sD, q) ANYWARP_SYCL_ELEMENT(sE, q) ANYWARP_SYCL_ELEMENT(sF, q)              \
  ANYWARP_SYCL_HALF(lo, 0, 1, q) ANYWARP_SYCL_HALF(hi, (N + 1) / 2, 1, q)                          \
  ANYWARP_SYCL_HALF(even, 0, 2, q) ANYWARP_SYCL_HALF(odd, 1, 2, q)                                 \
  ANYWARP_SYCL_SIMPLE_SWIZZLES(q)

#ifdef SYCL_SIMPLE_SWIZZLES
// Every word of two to four letters. A macro cannot use itself, so each length has its own.
#define ANYWARP_SYCL_WORD(q, word, ...) auto word() q { return swizzle<__VA_ARGS__>(); }
#define ANYWARP_SYCL_WORDS3(q, word, A, B, C, D, ...) ANYWARP_SYCL_WORD(q, word, __VA_ARGS__)      \
  ANYWARP_SYCL_WORD(q, word##A, __VA_ARGS__, 0) ANYWARP_SYCL_WORD(q, word##B, __VA_ARGS__, 1)      \
  ANYWARP_SYCL_WORD(q, word##C, __VA_ARGS__, 2) ANYWARP_SYCL_WORD(q, word##D, __VA_ARGS__, 3)
#define ANYWARP_SYCL_WORDS2(q, word, A, B, C, D, ...) ANYWARP_SYCL_WORD(q, word, __VA_ARGS__)      \
  ANYWARP_SYCL_WORDS3(q, word##A, A, B, C, D, __VA_ARGS__, 0)                                      \
  ANYWARP_SYCL_WORDS3(q, word##B, A, B, C, D, __VA_ARGS__, 1)                                      \
  ANYWARP_SYCL_WORDS3(q, word##C, A, B, C, D, __VA_ARGS__, 2)                                      \
  ANYWARP_SYCL_WORDS3(q, word##D, A, B, C, D, __VA_ARGS__, 3)
#define ANYWARP_SYCL_WORDS1(q, word, A, B, C, D, first)                                            \
  ANYWARP_SYCL_WORDS2(q, word##A, A, B, C, D, first, 0)                                            \
  ANYWARP_SYCL_WORDS2(q, word##B, A, B, C, D, first, 1)                                            \
  ANYWARP_SYCL_WORDS2(q, word##C, A, B, C, D, first, 2)                                            \
  ANYWARP_SYCL_WORDS2(q, word##D, A, B, C, D, first, 3)
#define ANYWARP_SYCL_WORDS(q, A, B, C, D)                                                          \
  ANYWARP_SYCL_WORDS1(q, A, A, B, C, D, 0) ANYWARP_SYCL_WORDS1(q, B, A, B, C, D, 1)                \
  ANYWARP_SYCL_WORDS1(q, C, A, B, C, D, 2) ANYWARP_SYCL_WORDS1(q, D, A, B, C, D, 3)
#define ANYWARP_SYCL_SIMPLE_SWIZZLES(q)                                                            \
  ANYWARP_SYCL_WORDS(q, x, y, z, w) ANYWARP_SYCL_WORDS(q, r, g, b, a)
#else
#define ANYWARP_SYCL_SIMPLE_SWIZZLES(q)
#endif
// clang-format on

template <class T, int N>
class alignas(sizeof(T) * detail::padded(N) < 64 ? sizeof(T) * detail::padded(N) : 64) vec
    : public detail::Elementwise<vec<T, N>, T, vec<detail::SignedOfSize<sizeof(T)>, N>> {
  static_assert(N == 3 || (N > 0 && N <= 16 && (N & (N - 1)) == 0),
                "a vec has 1, 2, 3, 4, 8 or 16 elements");

 public:
  using element_type = T;
  using value_type = T;
  template <class U>
  using anywarp_holding = vec<U, N>;

  vec() = default;
  explicit constexpr vec(const T& all) : at_{} { *this = all; }
  template <class... Parts, detail::IfParts<T, N, Parts...> = 0>
  constexpr vec(const Parts&... parts) : at_{} {
    detail::concatenate(at_, parts...);
  }
  template <class Scalar, detail::IfScalarFor<Scalar, T> = 0>
  constexpr vec& operator=(const Scalar& all) {
    for (int i = 0; i < N; i++) at_[i] = all;
    return *this;
  }

  static constexpr size_t size() noexcept { return N; }
  static constexpr size_t byte_size() noexcept { return sizeof at_; }
  static constexpr size_t get_count() { return N; }
  static constexpr size_t get_size() { return sizeof at_; }

  constexpr T& operator[](int index) { return at_[index]; }
  constexpr const T& operator[](int index) const { return at_[index]; }
  constexpr operator std::conditional_t<N == 1, T, detail::NoNumber>() const { return at_[0]; }

  template <int... kPlaces>
  constexpr vec<T, sizeof...(kPlaces)> swizzle() const {
    static_assert(((unsigned(kPlaces) < N) && ...), "the vector has no such element");
    return vec<T, sizeof...(kPlaces)>(at_[kPlaces]...);
  }
  template <int... kPlaces>
  detail::Swizzle<T, kPlaces...> swizzle() {
    static_assert(((unsigned(kPlaces) < N) && ...), "the vector has no such element");
    return detail::Swizzle<T, kPlaces...>(at_);
  }
  ANYWARP_SYCL_PARTS()
  ANYWARP_SYCL_PARTS(const)

  template <class U, rounding_mode kMode = rounding_mode::automatic>
  vec<U, N> convert() const {
    return detail::map<vec<U, N>>([](T each) { return detail::converted<U, kMode>(each); }, *this);
  }
  template <class Other>
  Other as() const {
    return bit_cast<Other>(*this);
  }

  // `offset` counts whole vectors.
  void load(size_t offset, const T* from) {
    for (int i = 0; i < N; i++) at_[i] = from[offset * N + i];
  }
  void store(size_t offset, T* to) const {
    for (int i = 0; i < N; i++) to[offset * N + i] = at_[i];
  }

 private:
  T at_[detail::padded(N)];
};

template <class T, class... Rest, detail::Require<!detail::is_many<T>> = 0>
vec(T, Rest...) -> vec<T, 1 + sizeof...(Rest)>;

namespace detail {

// A copy of the chosen elements, so that it reads as any vec does. Writes go to the original.
template <class T, int... kPlaces>
class Swizzle : public vec<T, sizeof...(kPlaces)> {
  static constexpr int N = sizeof...(kPlaces);
  static constexpr int kAll[] = {kPlaces...};
  using Value = vec<T, N>;

 public:
  explicit Swizzle(T* original) : Value(original[kPlaces]...), original_(original) {}
  Swizzle(const Swizzle&) = default;

  Swizzle& operator=(Value value) {
    int next = 0;
    ((original_[kPlaces] = value[next++]), ...);
    Value::operator=(value);
    return *this;
  }
  Swizzle& operator=(const Swizzle& other) { return *this = Value(other); }
  template <class Scalar, IfScalarFor<Scalar, T> = 0>
  Swizzle& operator=(const Scalar& all) {
    return *this = Value(T(all));
  }
#define ANYWARP_SYCL_ASSIGNING(op)                \
  template <class Other>                          \
  Swizzle& operator op## = (const Other& other) { \
    return *this = *this op other;                \
  }
  ANYWARP_SYCL_EACH_ASSIGNING(ANYWARP_SYCL_ASSIGNING)
#undef ANYWARP_SYCL_ASSIGNING
  Swizzle& operator++() { return *this += 1; }
  Swizzle& operator--() { return *this -= 1; }
  Value operator++(int) { return after(+1); }
  Value operator--(int) { return after(-1); }

  T& operator[](int index) const { return original_[kAll[index]]; }
  template <int... kChosen>
  Swizzle<T, kAll[kChosen]...> swizzle() const {
    return Swizzle<T, kAll[kChosen]...>(original_);
  }
  ANYWARP_SYCL_PARTS()
  ANYWARP_SYCL_PARTS(const)

  void load(size_t offset, const T* from) {
    Value::load(offset, from);
    *this = Value(*this);
  }

 private:
  Value after(int step) {
    Value before = *this;
    return *this += step, before;
  }

  T* original_;
};

}  // namespace detail

ANYWARP_SYCL_ALIASES(vec, )

using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;

}  // namespace sycl
