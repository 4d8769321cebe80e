/* CUDA's names for HIP's API. */
#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#else
#include <hip/hip_runtime_api.h>
#endif
#ifdef __cplusplus
#include <hip/hip_vector_types.h>
#endif
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

@NAMES@

/* A wavefront of 64 lanes serves as two warps of 32. */
#ifdef __cplusplus
static const int gpuWarpSize = 32;
struct gpuDeviceProperties : hipDeviceProp_t {
  static const int gpuWarpSize = 32;
};
static inline hipError_t gpuDeviceAttribute(int* value, hipDeviceAttribute_t which, int device) {
  hipError_t error = hipDeviceGetAttribute(value, which, device);
  if (error == hipSuccess && which == hipDeviceAttributeWarpSize) *value = gpuWarpSize;
  return error;
}
#undef cudaDeviceProp
#undef cudaDeviceGetAttribute
#define cudaDeviceProp gpuDeviceProperties
#define cudaDeviceGetAttribute gpuDeviceAttribute
#define warpSize gpuWarpSize
#endif

#ifdef __HIPCC__
#define GPU_SHUFFLE(name, shuffle)                                          \
  template <class T>                                                        \
  __device__ inline T name(unsigned, T value, int source, int width = 32) { \
    return shuffle(value, source, width);                                   \
  }
GPU_SHUFFLE(gpuShuffle, __shfl)
GPU_SHUFFLE(gpuShuffleUp, __shfl_up)
GPU_SHUFFLE(gpuShuffleDown, __shfl_down)
GPU_SHUFFLE(gpuShuffleXor, __shfl_xor)
__device__ inline unsigned gpuBallot(unsigned mask, int vote) {
  return (unsigned)(__ballot(vote) >> (__lane_id() & 32)) & mask;
}
__device__ inline void gpuSyncWarp(unsigned = 0) {
  __threadfence_block();
#ifdef __AMDGCN__
  __builtin_amdgcn_wave_barrier();
#endif
}
#define __shfl_sync gpuShuffle
#define __shfl_up_sync gpuShuffleUp
#define __shfl_down_sync gpuShuffleDown
#define __shfl_xor_sync gpuShuffleXor
#define __ballot_sync gpuBallot
#define __any_sync(mask, ...) (gpuBallot(mask, __VA_ARGS__) != 0)
#define __all_sync(mask, ...) (gpuBallot(mask, !(__VA_ARGS__)) == 0)
#define __activemask() gpuBallot(~0u, 1)
#define __syncwarp gpuSyncWarp

/* Programs test these to tell device code from host code. 350 promises only what HIP has too. */
#ifndef __CUDACC__
#define __CUDACC__ 1
#endif
#if defined(__HIP_DEVICE_COMPILE__) && !defined(__CUDA_ARCH__)
#define __CUDA_ARCH__ 350
#endif
#endif
