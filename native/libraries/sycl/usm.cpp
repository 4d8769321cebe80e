#include "sycl/errors.h"

#include <map>
#include <mutex>

namespace sycl {
namespace {

// The runtime aligns every allocation this far.
constexpr size_t kUsualAlignment = 256;

// Where each allocation begins that had to be aligned further.
struct Shifted {
  std::mutex mutex;
  std::map<void*, void*> starts;
};
Shifted& shifted = *new Shifted;

cudaPointerAttributes attributesOf(const void* pointer) {
  cudaPointerAttributes found = {};
  cudaPointerGetAttributes(&found, pointer);
  return found;
}

}  // namespace

void* detail::allocate(size_t alignment, size_t count, size_t elementBytes, const device& on,
                       usm::alloc kind) {
  if (kind == usm::alloc::unknown) fail(errc::invalid, "usm::alloc::unknown cannot be allocated");
  if (kind == usm::alloc::shared && !on.has(aspect::usm_shared_allocations))
    fail(errc::feature_not_supported, "the device shares no memory with the host");
  size_t bytes, slack = alignment > kUsualAlignment ? alignment : 0;
  if (!count || alignment & (alignment - 1) ||
      __builtin_mul_overflow(count, elementBytes, &bytes) ||
      __builtin_add_overflow(bytes, slack, &bytes))
    return nullptr;
  UsingDevice current(on);
  void* start;
  cudaError_t code = kind == usm::alloc::device ? cudaMalloc(&start, bytes)
                     : kind == usm::alloc::host
                         ? cudaHostAlloc(&start, bytes, cudaHostAllocPortable | cudaHostAllocMapped)
                         : cudaMallocManaged(&start, bytes);
  if (code == cudaErrorMemoryAllocation) return nullptr;
  check(code, "allocate memory");
  if (!slack) return start;
  void* aligned = static_cast<char*>(start) + -uintptr_t(start) % alignment;
  std::lock_guard lock(shifted.mutex);
  shifted.starts[aligned] = start;
  return aligned;
}

void detail::release(void* pointer) {
  if (!pointer) return;
  {
    std::lock_guard lock(shifted.mutex);
    if (auto found = shifted.starts.extract(pointer)) pointer = found.mapped();
  }
  bool isHost = attributesOf(pointer).type == cudaMemoryTypeHost;
  // Any other failure is a fault of the device, which its queues report.
  if ((isHost ? cudaFreeHost(pointer) : cudaFree(pointer)) == cudaErrorInvalidValue)
    fail(errc::invalid, "cannot free a pointer that is not the start of a USM allocation");
}

usm::alloc get_pointer_type(const void* pointer, const context&) {
  switch (attributesOf(pointer).type) {
    case cudaMemoryTypeHost:
      return usm::alloc::host;
    case cudaMemoryTypeDevice:
      return usm::alloc::device;
    case cudaMemoryTypeManaged:
      return usm::alloc::shared;
    default:
      return usm::alloc::unknown;
  }
}

device get_pointer_device(const void* pointer, const context& owner) {
  usm::alloc kind = get_pointer_type(pointer, owner);
  if (kind == usm::alloc::unknown)
    detail::fail(errc::invalid, "the pointer is not into a USM allocation");
  return kind == usm::alloc::host ? owner.get_devices()[0]
                                  : device::get_devices()[attributesOf(pointer).device];
}

}  // namespace sycl
