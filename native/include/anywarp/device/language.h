// Everything that device code can use without an #include, as under nvcc.
#pragma once

// Device overloads must precede the C++ library's headers, whose using-declarations then export
// them to namespace std.
// clang-format off
#include <stddef.h>
#include <anywarp/device/primitives.h>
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
