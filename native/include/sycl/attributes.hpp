// Attributes and macros that SYCL source puts on functions.
#pragma once

#include <anywarp/single_pass.h>

#define SYCL_EXTERNAL ANYWARP_EXTERNAL

// Clang knows none of SYCL's attributes. Only one changes what a kernel computes.
#pragma clang diagnostic ignored "-Wunknown-attributes"

namespace sycl::detail {

template <unsigned kSize>
constexpr bool checked_sub_group_size() {
  static_assert(kSize == 32, "sub-groups have 32 work-items on every device");
  return false;
}

}  // namespace sycl::detail

// The second attribute means nothing when false, but makes Clang look at the size, in templates
// too.
#define reqd_sub_group_size(...) \
  reqd_sub_group_size, clang::nonblocking(::sycl::detail::checked_sub_group_size<__VA_ARGS__>())
