// The calls that NVIDIA's driver and AMD's HIP runtime have in common. The two also agree with
// cudaError_t on the numbers of their results.
#pragma once

#include <cstddef>
#include <string>

namespace anywarp::gpu {

using Result = int;
using StreamHandle = struct OpaqueStream*;
using EventHandle = struct OpaqueEvent*;
using ModuleHandle = struct OpaqueModule*;
using FunctionHandle = struct OpaqueFunction*;
using Callback = void (*)(StreamHandle, Result, void*);

// Each row: our name, NVIDIA's, AMD's, and the parameters.
#define ANYWARP_DRIVER_CALLS(X)                                                                    \
  X(init, cuInit, hipInit, unsigned)                                                               \
  X(deviceCount, cuDeviceGetCount, hipGetDeviceCount, int*)                                        \
  X(deviceName, cuDeviceGetName, hipDeviceGetName, char*, int, int)                                \
  X(deviceUuid, cuDeviceGetUuid_v2, hipDeviceGetUuid, void*, int)                                  \
  X(totalMemory, cuDeviceTotalMem_v2, hipDeviceTotalMem, size_t*, int)                             \
  X(attribute, cuDeviceGetAttribute, hipDeviceGetAttribute, int*, int, int)                        \
  X(canAccessPeer, cuDeviceCanAccessPeer, hipDeviceCanAccessPeer, int*, int, int)                  \
  X(synchronize, cuCtxSynchronize, hipDeviceSynchronize, void)                                     \
  X(setLimit, cuCtxSetLimit, hipDeviceSetLimit, int, size_t)                                       \
  X(memoryInfo, cuMemGetInfo_v2, hipMemGetInfo, size_t*, size_t*)                                  \
  X(allocate, cuMemAlloc_v2, hipMalloc, void**, size_t)                                            \
  X(allocateManaged, cuMemAllocManaged, hipMallocManaged, void**, size_t, unsigned)                \
  X(allocateHost, cuMemHostAlloc, hipHostMalloc, void**, size_t, unsigned)                         \
  X(release, cuMemFree_v2, hipFree, void*)                                                         \
  X(releaseHost, cuMemFreeHost, hipHostFree, void*)                                                \
  X(registerHost, cuMemHostRegister_v2, hipHostRegister, void*, size_t, unsigned)                  \
  X(unregisterHost, cuMemHostUnregister, hipHostUnregister, void*)                                 \
  X(mappedAddress, cuMemHostGetDevicePointer_v2, hipHostGetDevicePointer, void**, void*, unsigned) \
  X(prefetch, cuMemPrefetchAsync, hipMemPrefetchAsync, const void*, size_t, int, StreamHandle)     \
  X(advise, cuMemAdvise, hipMemAdvise, const void*, size_t, int, int)                              \
  X(fill8, cuMemsetD8Async, hipMemsetD8Async, void*, unsigned char, size_t, StreamHandle)          \
  X(fill16, cuMemsetD16Async, hipMemsetD16Async, void*, unsigned short, size_t, StreamHandle)      \
  X(fill32, cuMemsetD32Async, hipMemsetD32Async, void*, unsigned, size_t, StreamHandle)            \
  X(fillRows, cuMemsetD2D8Async, hipMemset2DAsync, void*, size_t, unsigned, size_t, size_t,        \
    StreamHandle)                                                                                  \
  X(createStream, cuStreamCreateWithPriority, hipStreamCreateWithPriority, StreamHandle*,          \
    unsigned, int)                                                                                 \
  X(destroyStream, cuStreamDestroy_v2, hipStreamDestroy, StreamHandle)                             \
  X(waitForStream, cuStreamSynchronize, hipStreamSynchronize, StreamHandle)                        \
  X(queryStream, cuStreamQuery, hipStreamQuery, StreamHandle)                                      \
  X(orderAfterEvent, cuStreamWaitEvent, hipStreamWaitEvent, StreamHandle, EventHandle, unsigned)   \
  X(addCallback, cuStreamAddCallback, hipStreamAddCallback, StreamHandle, Callback, void*,         \
    unsigned)                                                                                      \
  X(createEvent, cuEventCreate, hipEventCreateWithFlags, EventHandle*, unsigned)                   \
  X(recordEvent, cuEventRecord, hipEventRecord, EventHandle, StreamHandle)                         \
  X(waitForEvent, cuEventSynchronize, hipEventSynchronize, EventHandle)                            \
  X(queryEvent, cuEventQuery, hipEventQuery, EventHandle)                                          \
  X(elapsedTime, cuEventElapsedTime, hipEventElapsedTime, float*, EventHandle, EventHandle)        \
  X(loadModule, cuModuleLoadDataEx, hipModuleLoadDataEx, ModuleHandle*, const void*, unsigned,     \
    int*, void**)                                                                                  \
  X(unloadModule, cuModuleUnload, hipModuleUnload, ModuleHandle)                                   \
  X(findFunction, cuModuleGetFunction, hipModuleGetFunction, FunctionHandle*, ModuleHandle,        \
    const char*)                                                                                   \
  X(findVariable, cuModuleGetGlobal_v2, hipModuleGetGlobal, void**, size_t*, ModuleHandle,         \
    const char*)                                                                                   \
  X(functionAttribute, cuFuncGetAttribute, hipFuncGetAttribute, int*, int, FunctionHandle)         \
  X(residentBlocks, cuOccupancyMaxActiveBlocksPerMultiprocessor,                                   \
    hipModuleOccupancyMaxActiveBlocksPerMultiprocessor, int*, FunctionHandle, int, size_t)         \
  X(launch, cuLaunchKernel, hipModuleLaunchKernel, FunctionHandle, unsigned, unsigned, unsigned,   \
    unsigned, unsigned, unsigned, unsigned, StreamHandle, void**, void**)                          \
  X(launchTogether, cuLaunchCooperativeKernel, hipModuleLaunchCooperativeKernel, FunctionHandle,   \
    unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, StreamHandle, void**)

enum class Vendor { Nvidia, Amd };

// A vendor's library, which stays open for good. Each failure throws DeviceUnavailable.
class Driver {
 public:
  Driver(Vendor vendor, std::initializer_list<const char*> files);

  template <class... Parameters>
  void bind(Result (*&call)(Parameters...), const char* name) const {
    call = reinterpret_cast<Result (*)(Parameters...)>(find(name));
  }

  // Binds the common calls, starts the driver, and returns how many devices it has: one at least.
  int start();

#define ANYWARP_MEMBER(name, nvidia, amd, ...) Result (*name)(__VA_ARGS__) = nullptr;
  ANYWARP_DRIVER_CALLS(ANYWARP_MEMBER)
#undef ANYWARP_MEMBER

 private:
  void* find(const char* name) const;

  const Vendor vendor_;
  std::string file_;
  void* library_ = nullptr;
};

// What cudaGetErrorString says of a result, with its number.
std::string describe(Result result);

}  // namespace anywarp::gpu
