// The operations of reductions and scans, and their identities.
#pragma once

#include <sycl/detail/elementwise.hpp>
#include <sycl/half.hpp>

#include <functional>
#include <limits>

namespace sycl {

template <class T = void>
using plus = std::plus<T>;
template <class T = void>
using multiplies = std::multiplies<T>;
template <class T = void>
using bit_and = std::bit_and<T>;
template <class T = void>
using bit_or = std::bit_or<T>;
template <class T = void>
using bit_xor = std::bit_xor<T>;
template <class T = void>
using logical_and = std::logical_and<T>;
template <class T = void>
using logical_or = std::logical_or<T>;

#define ANYWARP_SYCL_CHOICE(name, takes_b)                                        \
  template <class T = void>                                                       \
  struct name {                                                                   \
    T operator()(const T& first, const T& second) const {                         \
      auto choose = [](const auto& a, const auto& b) { return takes_b ? b : a; }; \
      return detail::map<T>(choose, first, second);                               \
    }                                                                             \
  };                                                                              \
  template <>                                                                     \
  struct name<void> {                                                             \
    template <class A, class B>                                                   \
    auto operator()(const A& a, const B& b) const {                               \
      return name<std::common_type_t<A, B>>()(a, b);                              \
    }                                                                             \
  }
ANYWARP_SYCL_CHOICE(minimum, b < a);
ANYWARP_SYCL_CHOICE(maximum, a < b);
#undef ANYWARP_SYCL_CHOICE

namespace detail {

template <class Operation, template <class> class Kind>
inline constexpr bool is_a = false;
template <class T, template <class> class Kind>
inline constexpr bool is_a<Kind<T>, Kind> = true;

// Returns nothing if it is not known.
template <class Operation, class T>
constexpr auto identity_of() {
  using Limits = std::numeric_limits<T>;
  if constexpr (!is_number<T>) {
    return;
  } else if constexpr (is_a<Operation, std::plus> || is_a<Operation, std::bit_or> ||
                       is_a<Operation, std::bit_xor> || is_a<Operation, std::logical_or>) {
    return T();
  } else if constexpr (is_a<Operation, std::multiplies> || is_a<Operation, std::logical_and>) {
    return T(1);
  } else if constexpr (is_a<Operation, std::bit_and>) {
    return T(-1);
  } else if constexpr (is_a<Operation, minimum>) {
    return Limits::has_infinity ? Limits::infinity() : Limits::max();
  } else if constexpr (is_a<Operation, maximum>) {
    return Limits::has_infinity ? T(-Limits::infinity()) : Limits::lowest();
  }
}

}  // namespace detail

template <class Operation, class T>
struct has_known_identity
    : std::negation<
          std::is_void<decltype(detail::identity_of<Operation, detail::ElementOf<T>>())>> {};
template <class Operation, class T>
inline constexpr bool has_known_identity_v = has_known_identity<Operation, T>::value;

template <class Operation, class T>
struct known_identity {
  static_assert(has_known_identity_v<Operation, T>, "this operation needs an initial value");
  static constexpr T value = T(detail::identity_of<Operation, detail::ElementOf<T>>());
};
template <class Operation, class T>
inline constexpr T known_identity_v = known_identity<Operation, T>::value;

}  // namespace sycl
