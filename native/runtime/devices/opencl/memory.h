// The ways in which an OpenCL driver can give out memory that has addresses.
#pragma once

#include "devices/batched/batched_device.h"
#include "devices/opencl/api.h"

namespace anywarp::opencl {

class Memory {
 public:
  // The best that the device has, or null.
  static std::unique_ptr<Memory> choose(const Adapter& adapter,
                                        const batched::BatchedDevice& device);
  virtual ~Memory() = default;

  virtual std::optional<batched::Region> obtain(Handle context, size_t bytes, MemoryKind kind) = 0;
  virtual Status copy(Handle queue, char* to, const char* from, size_t bytes) = 0;
  virtual Status fill(Handle queue, char* to, size_t bytes, const void* pattern, size_t unit) = 0;
  // Called once for each kernel.
  virtual void admit(Handle /*kernel*/) {}
  // The address by which the driver knows an allocation.
  virtual void* nameOf(const batched::Region& region) const { return region.handle.get(); }

  const char* name;
  // How a kernel is told of the allocations that it will use.
  uint32_t announcement;
  bool isSharedWithHost = false, reachesAllHostMemory = false;
};

}  // namespace anywarp::opencl
