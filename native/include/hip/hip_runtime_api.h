// HIP's runtime API. Its types and constants are CUDA's under other names.
#pragma once

#include <anywarp/generated/hip_names.h>
#include <cuda_runtime.h>
#include <stdint.h>
#include <string.h>

// Warps hold 32 threads on every device, which is what programs infer from this platform.
#if !defined(__HIP_PLATFORM_NVIDIA__) && !defined(__HIP_PLATFORM_AMD__)
#define __HIP_PLATFORM_NVIDIA__ 1
#endif
#define HIP_VERSION_MAJOR 7
#define HIP_VERSION_MINOR 0
#define HIP_VERSION_PATCH 0
#define HIP_VERSION 70000000

#define HIP_SYMBOL(symbol) symbol
#define hipHostMallocCoherent 0x00
#define hipHostMallocNonCoherent 0x00

#include <anywarp/driver/hip_types.h>
#include <anywarp/generated/hip_functions.h>

#ifdef __cplusplus
#define ANYWARP_API(name) hip##name
#include <anywarp/api_overloads.h>
#undef ANYWARP_API

template <class T>
inline hipError_t hipHostMalloc(T** pointer, size_t bytes, unsigned flags = 0) {
  return cudaHostAlloc((void**)pointer, bytes, flags);
}
#endif
