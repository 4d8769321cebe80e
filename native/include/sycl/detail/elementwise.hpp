// What `vec` and `marray` share, and the means to treat them and scalars alike.
#pragma once

#include <sycl/half.hpp>

namespace sycl::detail {

template <size_t kBytes>
using SignedOfSize = std::conditional_t<
    kBytes == 1, std::int8_t,
    std::conditional_t<kBytes == 2, std::int16_t,
                       std::conditional_t<kBytes == 4, std::int32_t, std::int64_t>>>;

template <class T, class = void>
struct Shape {
  static constexpr bool kIsMany = false;
  static constexpr size_t kCount = 1;
  using Element = T;
  using Mask = bool;
  template <class U>
  using Holding = U;
};
template <class T>
struct Shape<T, std::void_t<typename T::anywarp_mask>> {
  static constexpr bool kIsMany = true;
  static constexpr size_t kCount = T::size();
  using Element = typename T::value_type;
  using Mask = typename T::anywarp_mask;
  template <class U>
  using Holding = typename T::template anywarp_holding<U>;
};

template <class T>
inline constexpr bool is_many = Shape<T>::kIsMany;
template <class T>
using ElementOf = typename Shape<T>::Element;
// The same shape, with other elements.
template <class T, class U = ElementOf<T>>
using Holding = typename Shape<T>::template Holding<U>;

// A scalar stands for every element.
template <class T>
constexpr decltype(auto) element(T& from, [[maybe_unused]] size_t index) {
  if constexpr (is_many<std::remove_const_t<T>>) {
    return from[index];
  } else {
    return from;
  }
}

template <class Result, class Function, class... Operands>
constexpr Result map(Function function, const Operands&... operands) {
  if constexpr (is_many<Result>) {
    Result result{};
#pragma unroll
    for (size_t i = 0; i < Result::size(); i++) result[i] = function(element(operands, i)...);
    return result;
  } else {
    return function(operands...);
  }
}

// True is all bits set in a vec.
template <class Mask, class Test, class... Operands>
constexpr Mask map_test(Test test, const Operands&... operands) {
  auto widened = [&](const auto&... each) { return ElementOf<Mask>(test(each...) ? -1 : 0); };
  return map<Mask>(widened, operands...);
}

template <class Scalar, class T>
using IfScalarFor = Require<!is_many<Scalar> && std::is_convertible_v<Scalar, T>>;

// Whether these add up to exactly N elements.
template <class T, size_t N, class... Parts>
using IfParts = Require<(Shape<Parts>::kCount + ... + 0) == N &&
                        (std::is_convertible_v<ElementOf<Parts>, T> && ...)>;

template <class T, class... Parts>
constexpr void concatenate(T* to, const Parts&... parts) {
  auto append = [&](const auto& part) {
    for (size_t i = 0; i < Shape<std::decay_t<decltype(part)>>::kCount; i++)
      *to++ = T(element(part, i));
  };
  (append(parts), ...);
}

// Each operator is compiled only if it is used, so those of integers do no harm to floats.
template <class Self, class T, class Mask>
struct Elementwise {
  using anywarp_mask = Mask;

#define ANYWARP_SYCL_OPERATOR(op, Result, apply)                        \
  friend constexpr Result operator op(const Self& a, const Self& b) {   \
    return apply<Result>([](T x, T y) { return x op y; }, a, b);        \
  }                                                                     \
  template <class Scalar, IfScalarFor<Scalar, T> = 0>                   \
  friend constexpr Result operator op(const Self& a, const Scalar& b) { \
    return a op Self(T(b));                                             \
  }                                                                     \
  template <class Scalar, IfScalarFor<Scalar, T> = 0>                   \
  friend constexpr Result operator op(const Scalar& a, const Self& b) { \
    return Self(T(a)) op b;                                             \
  }
#define ANYWARP_SYCL_ASSIGNING(op)                                                        \
  ANYWARP_SYCL_OPERATOR(op, Self, map)                                                    \
  friend constexpr Self& operator op## = (Self & a, const Self& b) { return a = a op b; } \
  template <class Scalar, IfScalarFor<Scalar, T> = 0>                                     \
  friend constexpr Self& operator op## = (Self & a, const Scalar& b) {                    \
    return a = a op b;                                                                    \
  }
#define ANYWARP_SYCL_EACH_ASSIGNING(X) X(+) X(-) X(*) X(/) X(%) X(&) X(|) X(^) X(<<) X(>>)
  ANYWARP_SYCL_EACH_ASSIGNING(ANYWARP_SYCL_ASSIGNING)
  ANYWARP_SYCL_OPERATOR(==, Mask, map_test)
  ANYWARP_SYCL_OPERATOR(!=, Mask, map_test)
  ANYWARP_SYCL_OPERATOR(<, Mask, map_test)
  ANYWARP_SYCL_OPERATOR(>, Mask, map_test)
  ANYWARP_SYCL_OPERATOR(<=, Mask, map_test)
  ANYWARP_SYCL_OPERATOR(>=, Mask, map_test)
  ANYWARP_SYCL_OPERATOR(&&, Mask, map_test)
  ANYWARP_SYCL_OPERATOR(||, Mask, map_test)
#undef ANYWARP_SYCL_ASSIGNING
#undef ANYWARP_SYCL_OPERATOR

  friend constexpr Self operator+(const Self& a) { return a; }
  friend constexpr Self operator-(const Self& a) {
    return map<Self>([](T x) { return -x; }, a);
  }
  friend constexpr Self operator~(const Self& a) {
    return map<Self>([](T x) { return ~x; }, a);
  }
  friend constexpr Mask operator!(const Self& a) { return a == 0; }
  friend constexpr Self& operator++(Self& a) { return a += 1; }
  friend constexpr Self& operator--(Self& a) { return a -= 1; }
  friend Self operator++(Self& a, int) { return std::exchange(a, a + 1); }
  friend Self operator--(Self& a, int) { return std::exchange(a, a - 1); }
};

// The aliases such as float4, and with `m` in front mfloat4.
#define ANYWARP_SYCL_SIZES(Kind, name, T) \
  using name##2 = Kind<T, 2>;             \
  using name##3 = Kind<T, 3>;             \
  using name##4 = Kind<T, 4>;             \
  using name##8 = Kind<T, 8>;             \
  using name##16 = Kind<T, 16>;
#define ANYWARP_SYCL_ALIASES(Kind, m)                \
  ANYWARP_SYCL_SIZES(Kind, m##char, std::int8_t)     \
  ANYWARP_SYCL_SIZES(Kind, m##schar, std::int8_t)    \
  ANYWARP_SYCL_SIZES(Kind, m##uchar, std::uint8_t)   \
  ANYWARP_SYCL_SIZES(Kind, m##short, std::int16_t)   \
  ANYWARP_SYCL_SIZES(Kind, m##ushort, std::uint16_t) \
  ANYWARP_SYCL_SIZES(Kind, m##int, std::int32_t)     \
  ANYWARP_SYCL_SIZES(Kind, m##uint, std::uint32_t)   \
  ANYWARP_SYCL_SIZES(Kind, m##long, std::int64_t)    \
  ANYWARP_SYCL_SIZES(Kind, m##ulong, std::uint64_t)  \
  ANYWARP_SYCL_SIZES(Kind, m##half, half)            \
  ANYWARP_SYCL_SIZES(Kind, m##float, float)          \
  ANYWARP_SYCL_SIZES(Kind, m##double, double)

}  // namespace sycl::detail
