// Everything that device code can use without an #include, as under nvcc.
#pragma once

// Device overloads must precede the C++ library's headers, whose using-declarations then export
// them to namespace std.
// clang-format off
#include <stddef.h>
#include <anywarp/qualifiers.h>
#include <anywarp/single_pass.h>
#ifdef ANYWARP_SINGLE_PASS
// There are no such overloads. The driver turns calls of the C library into the device's.
#include <math.h>
#endif
#include <anywarp/device/libc.h>
#include <anywarp/device/math.h>
#include <anywarp/device/libcxx_math.h>

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <new>
#include <utility>

#include <anywarp/device/math_extras.h>
#include <anywarp/device/min_max.h>
#include <anywarp/device/integer.h>
#include <anywarp/device/packed.h>
#include <anywarp/device/atomics.h>
#include <anywarp/device/ordered_atomics.h>
#include <anywarp/device/block.h>
#include <anywarp/device/warp.h>
#include <anywarp/device/memory.h>
#include <anywarp/device/address_spaces.h>
#include <anywarp/device/textures.h>
// clang-format on

// What a launch with <<< >>> calls before the kernel's stub.
extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes = 0,
                                                cudaStream_t stream = 0);

#ifdef ANYWARP_SINGLE_PASS
extern "C" {
unsigned __cudaPopCallConfiguration(dim3*, dim3*, size_t*, cudaStream_t*);

// What a kernel's stub calls.
static void __anywarp_launch(const void*, void**) __asm__("__anywarp_launch_configured");
__attribute__((used)) static void __anywarp_launch(const void* kernel, void** arguments) {
  dim3 grid, block;
  size_t sharedBytes;
  cudaStream_t stream;
  __cudaPopCallConfiguration(&grid, &block, &sharedBytes, &stream);
  cudaLaunchKernel(kernel, grid, block, arguments, sharedBytes, stream);
}
}
#endif
