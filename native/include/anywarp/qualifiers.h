// The execution- and memory-space qualifiers. A plain host compiler sees them as nothing.
#pragma once

#if defined(__CUDA__) && defined(ANYWARP_SINGLE_PASS)
#include <anywarp/single_pass.h>
#define ANYWARP_DEVICE_COMPILER 1
#define __host__ ANYWARP_MARK("host")
#define __device__ ANYWARP_MARK("device")
#define __global__ ANYWARP_KERNEL
#define __shared__ ANYWARP_SHARED
#define __constant__ ANYWARP_MARK("constant")
#define __managed__ __device__ __attribute__((section("anywarp_managed")))
#define __launch_bounds__(...) ANYWARP_LAUNCH_BOUNDS(__VA_ARGS__)
#elif defined(__CUDA__) && defined(__clang__)
#define ANYWARP_DEVICE_COMPILER 1
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device, section("anywarp_managed")))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif

#define __grid_constant__
#define __maxnreg__(count)
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__ __inline__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define CUDART_CB
#define CUDARTAPI

#define ANYWARP_INLINE static __inline__ __attribute__((always_inline, unused))
#define ANYWARP_DEVICE ANYWARP_INLINE __device__
#define ANYWARP_ANYWHERE ANYWARP_INLINE __host__ __device__

// What the driver writes in place of forms that only nvcc accepts.
#ifdef __CUDA_ARCH__
#define ANYWARP_INLINE_ON_DEVICE inline
#else
#define ANYWARP_INLINE_ON_DEVICE
#endif
#define ANYWARP_UNCONSTRUCTED_SHARED(name)                                           \
  __shared__ __align__(alignof(name##_Type)) char name##_Bytes[sizeof(name##_Type)]; \
  name##_Type& name = reinterpret_cast<name##_Type&>(name##_Bytes)

#if defined(__CUDA__) && defined(ANYWARP_SINGLE_PASS)
// Code that asks which pass this is gets an error, and then two passes.
#pragma GCC poison __CUDA_ARCH__ __HIP_DEVICE_COMPILE__ __NVPTX__ __PTX__
#endif
