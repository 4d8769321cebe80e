#include "sycl/errors.h"

#include <anywarp/narrow/format.h>

namespace sycl::detail {

// As <sycl/half.hpp> declares them. That header needs _Float16, which this compiler may lack.
ANYWARP_SYCL_LIBRARY std::uint16_t half_from(float value) noexcept {
  return anywarp::narrow::HalfFormat::round(value);
}

ANYWARP_SYCL_LIBRARY float half_to_float(std::uint16_t bits) noexcept {
  return anywarp::narrow::HalfFormat::widen(bits);
}

}  // namespace sycl::detail
