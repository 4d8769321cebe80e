// libstdc++ makes the overloads of <cmath> constexpr, which lets device code call them. libc++,
// which cross builds use, does not, and sin(float) would quietly become sin(double) there.
#pragma once

#if __has_include(<__math/abs.h>) && !defined(ANYWARP_SINGLE_PASS)
#include <limits>
#include <type_traits>

#pragma clang force_cuda_host_device begin
#include <__math/abs.h>
#include <__math/copysign.h>
#include <__math/error_functions.h>
#include <__math/exponential_functions.h>
#include <__math/fdim.h>
#include <__math/fma.h>
#include <__math/gamma.h>
#include <__math/hyperbolic_functions.h>
#include <__math/hypot.h>
#include <__math/inverse_hyperbolic_functions.h>
#include <__math/inverse_trigonometric_functions.h>
#include <__math/logarithms.h>
#include <__math/min_max.h>
#include <__math/modulo.h>
#include <__math/remainder.h>
#include <__math/roots.h>
#include <__math/rounding_functions.h>
#include <__math/traits.h>
#include <__math/trigonometric_functions.h>
#pragma clang force_cuda_host_device end
#endif
