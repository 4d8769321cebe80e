// What code needs when one compilation serves the host and the device. See docs/single-pass.md.
#pragma once

#include <anywarp/device/primitives.h>

#ifdef ANYWARP_SINGLE_PASS
// The driver finds these marks in the host's IR.
#define ANYWARP_MARK(...) __attribute__((annotate("anywarp." __VA_ARGS__)))
#define ANYWARP_KERNEL ANYWARP_MARK("kernel")
// For a function that kernels in other files call: on its definition and its declarations.
#define ANYWARP_EXTERNAL ANYWARP_MARK("external")
#define ANYWARP_LAUNCH_BOUNDS(...) ANYWARP_MARK("bounds", __VA_ARGS__)
// The host's IR may not show the size of a kernel's parameter that is a class, or its place.
#define ANYWARP_PARAMETER(index, ...) \
  ANYWARP_MARK("parameter", index, sizeof(__VA_ARGS__), alignof(__VA_ARGS__))
// Of all storage classes only this one implies static in a function, and also goes with extern.
#define ANYWARP_SHARED thread_local __attribute__((section("anywarp_shared")))
// Follows a declaration, and makes it stand for a function of the device library.
#define ANYWARP_DEVICE_LIBRARY(name) __asm__("__anywarp_library_" #name)

extern "C" {
unsigned __anywarp_thread_x(), __anywarp_thread_y(), __anywarp_thread_z();
unsigned __anywarp_block_x(), __anywarp_block_y(), __anywarp_block_z();
unsigned __anywarp_block_size_x(), __anywarp_block_size_y(), __anywarp_block_size_z();
unsigned __anywarp_grid_size_x(), __anywarp_grid_size_y(), __anywarp_grid_size_z();
void __anywarp_barrier();
}
#endif

namespace anywarp {

// A constant on each side. A branch that it rules out is removed.
#ifdef ANYWARP_SINGLE_PASS
bool is_device() noexcept __asm__("__anywarp_is_device");
#else
#if defined(__CUDA__) && defined(__clang__)
__attribute__((host, device))
#endif
static inline __attribute__((always_inline, unused)) bool is_device() noexcept {
#ifdef __CUDA_ARCH__
  return true;
#else
  return false;
#endif
}
#endif

}  // namespace anywarp
