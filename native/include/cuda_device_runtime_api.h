// The runtime calls that device code may make, in a program built with -rdc=true. Work that a
// kernel starts runs in the order it was started, so streams and events have nothing to do.
#pragma once

#include <cuda_runtime.h>

#define cudaStreamTailLaunch ((cudaStream_t)0x3)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)

#if defined(ANYWARP_DEVICE_COMPILER) && defined(__CUDACC_RDC__)
#include <anywarp/generated/error_texts.h>

extern "C" {
#ifdef __CUDA_ARCH__
__attribute__((weak)) __device__ void* __anywarp_launch_log;
#else
extern __device__ void* __anywarp_launch_log;
#endif
// Each thread has its own.
extern __device__ cudaError_t __anywarp_own_last_error;

__device__ void* __anywarp_log_reserve(void* log, size_t bytes);
__device__ int __anywarp_log_launch(void* log, void* arguments, void* kernel, const dim3* grid,
                                    const dim3* block, unsigned sharedBytes, int isTail);
__device__ int __anywarp_log_transfer(void* log, void* to, size_t toPitch, const void* from,
                                      size_t fromPitch, int value, size_t width, size_t height,
                                      int isTail);
__device__ int __anywarp_log_device(void* log), __anywarp_log_devices(void* log);
__device__ const cudaDeviceProp* __anywarp_log_properties(void* log);
}

namespace anywarp::detail {

ANYWARP_DEVICE cudaError_t unless(bool succeeded, cudaError_t code = cudaErrorInvalidValue) {
  return succeeded ? cudaSuccess : __anywarp_own_last_error = code;
}

ANYWARP_DEVICE bool fits(dim3 size, unsigned x, unsigned y, unsigned z) {
  return size.x - 1 < x && size.y - 1 < y && size.z - 1 < z;
}

ANYWARP_DEVICE cudaError_t transfer(void* to, size_t toPitch, const void* from, size_t fromPitch,
                                    int value, size_t width, size_t height, cudaStream_t stream) {
  if (width == 0 || height == 0) return cudaSuccess;
  if (!to || width > toPitch || width > fromPitch) return unless(false);
  return unless(__anywarp_log_transfer(__anywarp_launch_log, to, toPitch, from, fromPitch, value,
                                       width, height, stream == cudaStreamTailLaunch),
                cudaErrorLaunchPendingCountExceeded);
}

}  // namespace anywarp::detail

// Clang turns <<< >>> into these two.
ANYWARP_DEVICE void* cudaGetParameterBuffer(size_t /*alignment*/, size_t bytes) {
  return __anywarp_log_reserve(__anywarp_launch_log, bytes);
}

ANYWARP_DEVICE cudaError_t cudaLaunchDevice(void* kernel, void* arguments, dim3 grid, dim3 block,
                                            unsigned sharedBytes = 0, cudaStream_t stream = 0) {
  using namespace anywarp::detail;
  if (!fits(grid, 0x7fffffff, 65535, 65535) || !fits(block, 1024, 1024, 64) ||
      block.x * block.y * block.z > 1024)
    return unless(false, cudaErrorInvalidConfiguration);
  if (!arguments) arguments = cudaGetParameterBuffer(0, 0);
  return unless(__anywarp_log_launch(__anywarp_launch_log, arguments, kernel, &grid, &block,
                                     sharedBytes, stream == cudaStreamTailLaunch),
                cudaErrorLaunchPendingCountExceeded);
}

ANYWARP_DEVICE cudaError_t cudaPeekAtLastError() { return __anywarp_own_last_error; }
ANYWARP_DEVICE cudaError_t cudaGetLastError() {
  cudaError_t code = __anywarp_own_last_error;
  __anywarp_own_last_error = cudaSuccess;
  return code;
}

#define ANYWARP_NAME_CASE(code, description) \
  case code:                                 \
    return #code;
#define ANYWARP_DESCRIPTION_CASE(code, description) \
  case code:                                        \
    return description;
ANYWARP_DEVICE const char* cudaGetErrorName(cudaError_t code) {
  switch (code) { ANYWARP_ERROR_TEXTS(ANYWARP_NAME_CASE) }
  return "unrecognized error code";
}
ANYWARP_DEVICE const char* cudaGetErrorString(cudaError_t code) {
  switch (code) { ANYWARP_ERROR_TEXTS(ANYWARP_DESCRIPTION_CASE) }
  return "unrecognized error code";
}
#undef ANYWARP_DESCRIPTION_CASE
#undef ANYWARP_NAME_CASE

ANYWARP_DEVICE cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  return *stream = nullptr, cudaSuccess;
}
ANYWARP_DEVICE cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) {
  return *event = nullptr, cudaSuccess;
}
ANYWARP_DEVICE cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
ANYWARP_DEVICE cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
ANYWARP_DEVICE cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t = 0) { return cudaSuccess; }
ANYWARP_DEVICE cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned = 0) {
  return cudaSuccess;
}

ANYWARP_DEVICE cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from,
                                             size_t fromPitch, size_t width, size_t height,
                                             cudaMemcpyKind, cudaStream_t stream = 0) {
  if (!from && width && height) return anywarp::detail::unless(false);
  return anywarp::detail::transfer(to, toPitch, from, fromPitch, 0, width, height, stream);
}
ANYWARP_DEVICE cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes,
                                           cudaMemcpyKind kind, cudaStream_t stream = 0) {
  return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}
ANYWARP_DEVICE cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width,
                                             size_t height, cudaStream_t stream = 0) {
  return anywarp::detail::transfer(to, pitch, nullptr, pitch, value, width, height, stream);
}
ANYWARP_DEVICE cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes,
                                           cudaStream_t stream = 0) {
  return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}

template <class T>
ANYWARP_DEVICE cudaError_t cudaMalloc(T** pointer, size_t bytes) {
  *pointer = (T*)malloc(bytes);
  return anywarp::detail::unless(*pointer, cudaErrorMemoryAllocation);
}
ANYWARP_DEVICE cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return cudaMalloc<void>(pointer, bytes);
}
ANYWARP_DEVICE cudaError_t cudaFree(void* pointer) { return free(pointer), cudaSuccess; }

ANYWARP_DEVICE cudaError_t cudaGetDevice(int* device) {
  return *device = __anywarp_log_device(__anywarp_launch_log), cudaSuccess;
}
ANYWARP_DEVICE cudaError_t cudaGetDeviceCount(int* count) {
  return *count = __anywarp_log_devices(__anywarp_launch_log), cudaSuccess;
}
ANYWARP_DEVICE cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute,
                                                  int device) {
  if (device != __anywarp_log_device(__anywarp_launch_log))
    return anywarp::detail::unless(false, cudaErrorInvalidDevice);
  const cudaDeviceProp& properties = *__anywarp_log_properties(__anywarp_launch_log);
#define ANYWARP_CASE(name, number, field) \
  case name:                              \
    return *value = properties.field, cudaSuccess;
  switch (attribute) { ANYWARP_DEVICE_ATTRIBUTES(ANYWARP_CASE) }
#undef ANYWARP_CASE
  return anywarp::detail::unless(false);
}
#endif
