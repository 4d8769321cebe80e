// The part of OpenCL's C API that the device uses, from the Khronos specification.
#pragma once

#include <cstdint>
#include <string>

#include "devices/batched/library.h"

namespace anywarp::opencl {

using Handle = void*;
using Status = int32_t;
using Flags = uint64_t;
using Event = Handle;

#define ANYWARP_WAITS uint32_t, const Event*, Event*
#define ANYWARP_INFO uint32_t, size_t, void*, size_t*
#define ANYWARP_OPENCL_CALLS(X)                                                                    \
  X(GetPlatformIDs, Status, uint32_t, Handle*, uint32_t*)                                          \
  X(GetPlatformInfo, Status, Handle, ANYWARP_INFO)                                                 \
  X(GetDeviceIDs, Status, Handle, Flags, uint32_t, Handle*, uint32_t*)                             \
  X(GetDeviceInfo, Status, Handle, ANYWARP_INFO)                                                   \
  X(GetExtensionFunctionAddressForPlatform, void*, Handle, const char*)                            \
  X(CreateContext, Handle, const intptr_t*, uint32_t, const Handle*, void*, void*, Status*)        \
  X(CreateCommandQueueWithProperties, Handle, Handle, Handle, const Flags*, Status*)               \
  X(Finish, Status, Handle)                                                                        \
  X(CreateProgramWithIL, Handle, Handle, const void*, size_t, Status*)                             \
  X(CreateProgramWithBinary, Handle, Handle, uint32_t, const Handle*, const size_t*, const char**, \
    Status*, Status*)                                                                              \
  X(BuildProgram, Status, Handle, uint32_t, const Handle*, const char*, void*, void*)              \
  X(GetProgramInfo, Status, Handle, ANYWARP_INFO)                                                  \
  X(GetProgramBuildInfo, Status, Handle, Handle, ANYWARP_INFO)                                     \
  X(ReleaseProgram, Status, Handle)                                                                \
  X(CreateKernel, Handle, Handle, const char*, Status*)                                            \
  X(ReleaseKernel, Status, Handle)                                                                 \
  X(SetKernelArg, Status, Handle, uint32_t, size_t, const void*)                                   \
  X(SetKernelExecInfo, Status, Handle, uint32_t, size_t, const void*)                              \
  X(EnqueueNDRangeKernel, Status, Handle, Handle, uint32_t, const size_t*, const size_t*,          \
    const size_t*, ANYWARP_WAITS)                                                                  \
  X(SVMAlloc, void*, Handle, Flags, size_t, uint32_t)                                              \
  X(SVMFree, void, Handle, void*)                                                                  \
  X(EnqueueSVMMemcpy, Status, Handle, uint32_t, void*, const void*, size_t, ANYWARP_WAITS)         \
  X(EnqueueSVMMemFill, Status, Handle, void*, const void*, size_t, size_t, ANYWARP_WAITS)          \
  X(CreateBufferWithProperties, Handle, Handle, const Flags*, Flags, size_t, void*, Status*)       \
  X(GetMemObjectInfo, Status, Handle, ANYWARP_INFO)                                                \
  X(ReleaseMemObject, Status, Handle)                                                              \
  X(EnqueueReadBuffer, Status, Handle, Handle, uint32_t, size_t, size_t, void*, ANYWARP_WAITS)     \
  X(EnqueueWriteBuffer, Status, Handle, Handle, uint32_t, size_t, size_t, const void*,             \
    ANYWARP_WAITS)                                                                                 \
  X(EnqueueCopyBuffer, Status, Handle, Handle, Handle, size_t, size_t, size_t, ANYWARP_WAITS)      \
  X(EnqueueFillBuffer, Status, Handle, Handle, const void*, size_t, size_t, size_t, ANYWARP_WAITS)

struct Api : batched::Library {
  Api() : Library("libOpenCL.so.1", "OpenCL's loader") {
#define ANYWARP_BIND(name, ...) bind(name, "cl" #name);
    ANYWARP_OPENCL_CALLS(ANYWARP_BIND)
#undef ANYWARP_BIND
  }

#define ANYWARP_DECLARE(name, ...) batched::Function<__VA_ARGS__> name;
  ANYWARP_OPENCL_CALLS(ANYWARP_DECLARE)
#undef ANYWARP_DECLARE
};

// Throws if the loader is absent.
const Api& cl();

// Fails with a message unless `status` is success.
void check(Status status, const char* doing);

// The bytes that one of the calls for information gives.
template <class Query, class... Subject>
std::string bytesOf(Query query, uint32_t what, Subject... subject) {
  size_t size = 0;
  if (query(subject..., what, 0, nullptr, &size)) return "";
  std::string bytes(size, 0);
  return query(subject..., what, size, bytes.data(), nullptr) ? "" : bytes;
}

// One device of one platform.
struct Adapter {
  std::string text(uint32_t what) const {
    return bytesOf(cl().GetDeviceInfo, what, device).c_str();
  }
  // Zero if the device does not know the question.
  uint64_t number(uint32_t what) const {
    uint64_t value = 0;
    bytesOf(cl().GetDeviceInfo, what, device).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }
  bool has(const std::string& extension) const {
    constexpr uint32_t kExtensions = 0x1030;
    return (" " + text(kExtensions) + " ").find(" " + extension + " ") != std::string::npos;
  }

  Handle platform, device;
};

}  // namespace anywarp::opencl
