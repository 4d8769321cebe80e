// The runtime API with its C++ overloads and, in a CUDA or HIP source, the device language.
#pragma once

#include <cuda_runtime_api.h>
#include <vector_functions.h>

#define __CUDA_RUNTIME_H__

#ifdef ANYWARP_DEVICE_COMPILER
#include <anywarp/device/language.h>

ANYWARP_DEVICE void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value) {
  *reinterpret_cast<unsigned*>(handle) = value;
}
#endif

#ifdef __cplusplus
#include <anywarp/channels.h>
#define ANYWARP_API(name) cuda##name
#include <anywarp/api_overloads.h>
#undef ANYWARP_API
#include <anywarp/older_graph_calls.h>

template <class T>
inline cudaError_t cudaMallocHost(T** pointer, size_t bytes, unsigned flags) {
  return cudaHostAlloc((void**)pointer, bytes, flags);
}

// Before CUDA 13 these two named a device by its number.
inline cudaMemLocation anywarpLocationOf(int device) {
  return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}

inline cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device,
                                        cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync(pointer, bytes, anywarpLocationOf(device), 0, stream);
}

inline cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                                 int device) {
  return cudaMemAdvise(pointer, bytes, advice, anywarpLocationOf(device));
}
#endif

#include <cuda_device_runtime_api.h>
