// HIP's runtime API and its spellings of the device language.
#pragma once

#include <hip/hip_runtime_api.h>

#define hipThreadIdx_x (threadIdx.x)
#define hipThreadIdx_y (threadIdx.y)
#define hipThreadIdx_z (threadIdx.z)
#define hipBlockIdx_x (blockIdx.x)
#define hipBlockIdx_y (blockIdx.y)
#define hipBlockIdx_z (blockIdx.z)
#define hipBlockDim_x (blockDim.x)
#define hipBlockDim_y (blockDim.y)
#define hipBlockDim_z (blockDim.z)
#define hipGridDim_x (gridDim.x)
#define hipGridDim_y (gridDim.y)
#define hipGridDim_z (gridDim.z)

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(Type, name) extern __shared__ Type name[];

// The inner macro sees the commas of an expanded HIP_KERNEL_NAME; the parentheses hide them.
#define hipLaunchKernelGGL(kernel, ...) ANYWARP_LAUNCH((kernel), __VA_ARGS__)
#ifdef ANYWARP_SINGLE_PASS
#define ANYWARP_LAUNCH(kernel, grid, block, sharedBytes, stream, ...)           \
  do {                                                                          \
    if (!__cudaPushCallConfiguration((grid), (block), (sharedBytes), (stream))) \
      kernel(__VA_ARGS__);                                                      \
  } while (0)
#else
#define ANYWARP_LAUNCH(kernel, grid, block, sharedBytes, stream, ...)  \
  do {                                                                 \
    kernel<<<(grid), (block), (sharedBytes), (stream)>>>(__VA_ARGS__); \
  } while (0)
#endif

#ifdef ANYWARP_DEVICE_COMPILER
ANYWARP_DEVICE unsigned __lane_id() { return __anywarp_lane(); }
ANYWARP_DEVICE float unsafeAtomicAdd(float* to, float value) { return atomicAdd(to, value); }
ANYWARP_DEVICE double unsafeAtomicAdd(double* to, double value) { return atomicAdd(to, value); }
ANYWARP_DEVICE float safeAtomicAdd(float* to, float value) { return atomicAdd(to, value); }
ANYWARP_DEVICE double safeAtomicAdd(double* to, double value) { return atomicAdd(to, value); }
ANYWARP_DEVICE void atomicAddNoRet(float* to, float value) { atomicAdd(to, value); }
#include <anywarp/device/hip_extensions.h>
#endif
