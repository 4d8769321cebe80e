#include "core/memory.h"

#include "core/advice.h"
#include "core/driver_context.h"
#include "entries.h"
#include "graph/capture.h"

namespace anywarp::api {
namespace {

constexpr size_t kPitchAlignment = 512;

void allocate(void** pointer, size_t bytes, MemoryKind kind, unsigned flags = 0) {
  Context& context = Context::current();
  given(pointer) = nullptr;
  capture::checkUnsafeCall();
  *pointer = memory::allocate(context, bytes, kind, flags, driver_contexts::owner());
  if (kind == MemoryKind::Managed) advice::forget(*pointer, bytes);
}

size_t product(size_t left, size_t right) {
  size_t result;
  require(!__builtin_mul_overflow(left, right, &result), cudaErrorMemoryAllocation);
  return result;
}

// Freeing waits for the device, since queued work may still use the memory.
void release(void* pointer, MemoryKind kind, MemoryKind otherKind, cudaError_t unknown) {
  std::optional<memory::Allocation> found = memory::find(pointer);
  require(found && found->start == pointer && !found->isVariable && !found->isMapped, unknown);
  require(found->kind == kind || found->kind == otherKind, unknown);
  require(!found->isPooled || pools::isLent(pointer));
  capture::checkUnsafeCall();
  found->context->synchronize();
  if (!found->isPooled) return memory::release(*found);
  pools::recall(pointer);
  found->context->afterWaiting();
}

memory::Allocation hostAllocationAt(void* pointer) {
  std::optional<memory::Allocation> found = memory::find(pointer);
  require(found && found->kind != MemoryKind::Device);
  return *found;
}

void requireManaged(const void* pointer, size_t bytes) {
  std::optional<memory::Allocation> found = memory::find(pointer);
  require(found && found->kind != MemoryKind::Device);
  require(bytes <= size_t(found->start + found->bytes - static_cast<const char*>(pointer)));
}

// Null for the host.
Device* placeOf(cudaMemLocation location) {
  require(location.type != cudaMemLocationTypeInvalid);
  return location.type == cudaMemLocationTypeDevice ? &Context::at(location.id).device : nullptr;
}

int deviceAt(cudaMemLocation location) {
  return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
}

void remember(advice::Advice& said, cudaMemoryAdvise advice, int device) {
  if (advice <= cudaMemAdviseUnsetReadMostly)
    said.isReadMostly = advice == cudaMemAdviseSetReadMostly;
  if (advice == cudaMemAdviseSetPreferredLocation) said.preferredDevice = device;
  if (advice == cudaMemAdviseUnsetPreferredLocation) said.preferredDevice = cudaInvalidDeviceId;
  if (advice == cudaMemAdviseSetAccessedBy) said.accessedBy.insert(device);
  if (advice == cudaMemAdviseUnsetAccessedBy) said.accessedBy.erase(device);
}

cudaMemLocation locationOf(int device) {
  return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}

}  // namespace

void Malloc(void** pointer, size_t bytes) { allocate(pointer, bytes, MemoryKind::Device); }

void MallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  given(pitch) = product(width / kPitchAlignment + (width % kPitchAlignment != 0), kPitchAlignment);
  Malloc(pointer, product(*pitch, height));
}

void Malloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  given(pointer) = {nullptr, 0, extent.width, extent.height};
  MallocPitch(&pointer->ptr, &pointer->pitch, extent.width, product(extent.height, extent.depth));
}

void MallocManaged(void** pointer, size_t bytes, unsigned flags) {
  require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
  allocate(pointer, bytes, MemoryKind::Managed, flags);
}

void MallocHost(void** pointer, size_t bytes) { HostAlloc(pointer, bytes, 0); }

void HostAlloc(void** pointer, size_t bytes, unsigned flags) {
  require(flags <= (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined));
  allocate(pointer, bytes, MemoryKind::Pinned, flags);
}

void Free(void* pointer) {
  Context::current();
  capture::checkUnsafeCall();
  if (pointer) release(pointer, MemoryKind::Device, MemoryKind::Managed, cudaErrorInvalidValue);
}

void FreeHost(void* pointer) {
  if (pointer) release(pointer, MemoryKind::Pinned, MemoryKind::Pinned, cudaErrorInvalidValue);
}

void HostRegister(void* pointer, size_t bytes, unsigned flags) {
  Context& context = Context::current();
  require(pointer && bytes && flags < 2 * cudaHostRegisterReadOnly);
  std::optional<memory::Allocation> known = memory::find(pointer);
  require(!known || known->kind == MemoryKind::Registered);
  require(!memory::overlapsAny(pointer, bytes), cudaErrorHostMemoryAlreadyRegistered);
  char* onDevice = static_cast<char*>(context.device.registerHost(pointer, bytes));
  char* start = static_cast<char*>(pointer);
  memory::track({start, bytes, MemoryKind::Registered, &context, flags, onDevice});
}

void HostUnregister(void* pointer) {
  std::optional<memory::Allocation> known = memory::find(pointer);
  require(pointer && (!known || known->start == pointer));
  release(pointer, MemoryKind::Registered, MemoryKind::Registered,
          cudaErrorHostMemoryNotRegistered);
}

void HostGetDevicePointer(void** onDevice, void* onHost, unsigned flags) {
  require(flags == 0);
  memory::Allocation found = hostAllocationAt(onHost);
  given(onDevice) = found.onDevice + (static_cast<char*>(onHost) - found.start);
}

void HostGetFlags(unsigned* flags, void* pointer) {
  given(flags) = hostAllocationAt(pointer).flags | cudaHostAllocMapped;
}

void MemGetInfo(size_t* free, size_t* total) {
  Device& device = Context::current().device;
  if (free) *free = device.freeMemory();
  if (total) *total = device.properties().totalGlobalMem;
}

void PointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  char* address = static_cast<char*>(const_cast<void*>(pointer));
  given(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, address, 0, 0};
  std::optional<memory::Allocation> found = memory::find(pointer);
  if (!found) return;
  attributes->isManaged =
      found->kind == MemoryKind::Managed || (found->isVariable && found->isHost());
  attributes->type = attributes->isManaged ? cudaMemoryTypeManaged
                     : found->isHost()     ? cudaMemoryTypeHost
                                           : cudaMemoryTypeDevice;
  attributes->device = found->context->ordinal;
  attributes->devicePointer = found->onDevice + (address - found->start);
  attributes->allocationFlags = found->flags;
  if (found->kind == MemoryKind::Device) attributes->hostPointer = nullptr;
}

void MemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation location, unsigned flags,
                      cudaStream_t stream) {
  std::shared_ptr<Stream> found = findStream(stream);
  require(flags == 0);
  Device* place = placeOf(location);
  requireManaged(pointer, bytes);
  if (!found->isCapturing()) found->prefetch(pointer, bytes, place);
  advice::change(pointer, bytes, [&](auto& said) { said.lastPrefetch = deviceAt(location); });
}

void MemPrefetchToDevice(const void* pointer, size_t bytes, int device, cudaStream_t stream) {
  MemPrefetchAsync(pointer, bytes, locationOf(device), 0, stream);
}

void MemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
               cudaMemLocation location) {
  require(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy);
  bool hasPlace =
      advice > cudaMemAdviseUnsetReadMostly && advice != cudaMemAdviseUnsetPreferredLocation;
  Device* place = hasPlace ? placeOf(location) : nullptr;
  requireManaged(pointer, bytes);
  Context::current().device.advise(pointer, bytes, advice, place);
  advice::change(pointer, bytes, [&](auto& said) { remember(said, advice, deviceAt(location)); });
}

void MemAdviseDevice(const void* pointer, size_t bytes, cudaMemoryAdvise advice, int device) {
  MemAdvise(pointer, bytes, advice, locationOf(device));
}

void StreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes, unsigned flags) {
  findStream(stream);
  require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
          flags == cudaMemAttachSingle);
  requireManaged(pointer, bytes);
}

void MemAllocPitch(hipDeviceptr_t* pointer, size_t* pitch, size_t width, size_t height,
                   unsigned elementBytes) {
  require(elementBytes == 4 || elementBytes == 8 || elementBytes == 16);
  MallocPitch(pointer, pitch, width, height);
}

}  // namespace anywarp::api
