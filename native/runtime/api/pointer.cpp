// Questions about an address.
#include <algorithm>

#include "core/advice.h"
#include "core/driver_context.h"
#include "core/memory.h"
#include "entries.h"

namespace anywarp::api {
namespace {

memory::Allocation allocationAt(const void* pointer, cudaError_t unknown = cudaErrorInvalidValue) {
  std::optional<memory::Allocation> found = memory::find(pointer);
  require(found.has_value(), unknown);
  return *found;
}

template <class T>
void store(void* to, T value) {
  given(static_cast<T*>(to)) = value;
}

// Plain host memory gives zero for each attribute.
void describe(void* value, hipPointer_attribute attribute, void* pointer) {
  std::optional<memory::Allocation> found = memory::find(pointer);
  cudaPointerAttributes usual;
  PointerGetAttributes(&usual, pointer);
  switch (attribute) {
    case HIP_POINTER_ATTRIBUTE_CONTEXT:
      return store<const void*>(value, !found ? nullptr
                                       : found->owner
                                           ? found->owner
                                           : driver_contexts::primaryOf(*found->context));
    case HIP_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return store<unsigned>(value, usual.type);
    case HIP_POINTER_ATTRIBUTE_DEVICE_POINTER:
      return store(value, usual.devicePointer);
    case HIP_POINTER_ATTRIBUTE_HOST_POINTER:
      return store(value, usual.hostPointer);
    case HIP_POINTER_ATTRIBUTE_IS_MANAGED:
      return store<unsigned>(value, usual.isManaged);
    case HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      return store(value, usual.device);
    case HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR:
      return store(value, found ? found->start : nullptr);
    case HIP_POINTER_ATTRIBUTE_RANGE_SIZE:
      return store(value, found ? found->bytes : 0);
    case HIP_POINTER_ATTRIBUTE_MAPPED:
      return store<unsigned>(value, found.has_value());
    // No memory can be exported, and access to a pool's is decided as for any other.
    case HIP_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES:
      return store<unsigned>(value, 0);
    case HIP_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
      return store<void*>(value, nullptr);
  }
  fail(cudaErrorInvalidValue);
}

}  // namespace

void MemGetAddressRange(hipDeviceptr_t* start, size_t* bytes, hipDeviceptr_t pointer) {
  memory::Allocation found = allocationAt(pointer, cudaErrorSymbolNotFound);
  if (start) *start = found.start;
  if (bytes) *bytes = found.bytes;
}

void MemPtrGetInfo(void* pointer, size_t* bytes) { given(bytes) = allocationAt(pointer).bytes; }

void PointerGetAttribute(void* value, hipPointer_attribute attribute, hipDeviceptr_t pointer) {
  bool isOnHost = allocationAt(pointer).kind != MemoryKind::Device;
  require(isOnHost || attribute != HIP_POINTER_ATTRIBUTE_HOST_POINTER);
  describe(value, attribute, pointer);
}

void DrvPointerGetAttributes(unsigned count, hipPointer_attribute* attributes, void** values,
                             hipDeviceptr_t pointer) {
  require(attributes && values);
  for (unsigned i = 0; i < count; i++) describe(values[i], attributes[i], pointer);
}

void MemRangeGetAttribute(void* value, size_t valueBytes, cudaMemRangeAttribute attribute,
                          const void* pointer, size_t bytes) {
  memory::Allocation found = allocationAt(pointer);
  require(found.kind == MemoryKind::Managed || (found.isVariable && found.isHost()));
  require(bytes - 1 < size_t(found.start + found.bytes - static_cast<const char*>(pointer)));
  advice::Advice said = advice::common(pointer, bytes);
  if (attribute == cudaMemRangeAttributeAccessedBy) {
    require(value && valueBytes && valueBytes % sizeof(int) == 0);
    std::vector<int> devices(said.accessedBy.begin(), said.accessedBy.end());
    devices.resize(valueBytes / sizeof(int), cudaInvalidDeviceId);
    std::copy(devices.begin(), devices.end(), static_cast<int*>(value));
    return;
  }
  require(valueBytes == sizeof(int));
  if (attribute == cudaMemRangeAttributeReadMostly) return store<int>(value, said.isReadMostly);
  if (attribute == cudaMemRangeAttributePreferredLocation)
    return store(value, said.preferredDevice);
  require(attribute == cudaMemRangeAttributeLastPrefetchLocation);
  store(value, said.lastPrefetch);
}

void MemRangeGetAttributes(void** values, size_t* valueBytes, cudaMemRangeAttribute* attributes,
                           size_t count, const void* pointer, size_t bytes) {
  require(values && valueBytes && attributes);
  for (size_t i = 0; i < count; i++)
    MemRangeGetAttribute(values[i], valueBytes[i], attributes[i], pointer, bytes);
}

}  // namespace anywarp::api
