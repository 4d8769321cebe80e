// Conversions with a rounding mode.
#pragma once

#include <sycl/detail/elementwise.hpp>

namespace sycl {

enum class rounding_mode { automatic, rte, rtz, rtp, rtn };

namespace detail {

// 16-bit numbers are computed in float.
template <class T>
using Computed = std::conditional_t<is_narrow<T>, float, T>;

// The sign of `rounded - exact`, without any rounding of its own.
template <class Real, class From>
int excess(Real rounded, From exact) {
  if constexpr (std::is_integral_v<From>) {
    constexpr Real kEnd = Real(From(1) << (std::numeric_limits<From>::digits - 1)) * 2;
    if (rounded >= kEnd || rounded < -kEnd) return rounded > 0 ? 1 : -1;
    return (From(rounded) > exact) - (From(rounded) < exact);
  } else {
    return (rounded > exact) - (rounded < exact);
  }
}

template <class To, rounding_mode kMode, class From>
To converted(From given) {
  using Mode = rounding_mode;
  Computed<From> value = given;
  if constexpr (is_real<From> && std::is_integral_v<To>) {
    if constexpr (kMode == Mode::rte) value = __builtin_elementwise_rint(value);
    if constexpr (kMode == Mode::rtp) value = __builtin_elementwise_ceil(value);
    if constexpr (kMode == Mode::rtn) value = __builtin_elementwise_floor(value);
  } else if constexpr (is_real<To> && kMode != Mode::automatic && kMode != Mode::rte) {
    To nearest = To(value);
    auto bits = bit_cast<SignedOfSize<sizeof(To)>>(nearest);
    int growth = (bits < 0 ? -1 : 1) * excess(Computed<To>(nearest), value);
    bool is_outward = kMode == (bits < 0 ? Mode::rtn : Mode::rtp);
    bits += is_outward ? growth < 0 : -(growth > 0);
    return bit_cast<To>(bits);
  }
  return To(value);
}

}  // namespace detail
}  // namespace sycl
