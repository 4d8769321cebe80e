#include "devices/gpu/gpu_device.h"

#include "core/status.h"
#include "devices/gpu/kernel.h"
#include "devices/gpu/queue.h"

namespace anywarp::gpu {
namespace {

constexpr unsigned kPortableAndMapped = cudaHostAllocPortable | cudaHostAllocMapped;

// After one of these a context can do nothing until it is reset.
bool isFault(Result result) {
  return result == cudaErrorIllegalAddress || result == cudaErrorLaunchTimeout ||
         result == cudaErrorAssert || result == cudaErrorECCUncorrectable ||
         (result >= cudaErrorHardwareStackError && result <= cudaErrorLaunchFailure);
}

}  // namespace

GpuDevice::GpuDevice(const Driver& driver, int index)
    : driver(driver),
      index(index),
      properties_(commonProperties()),
      ownQueue_(gpu::createQueue(*this, {false, false})) {
  driver.deviceName(properties_.name, sizeof properties_.name, index);
  driver.deviceUuid(&properties_.uuid, index);
  driver.totalMemory(&properties_.totalGlobalMem, index);
}

int GpuDevice::attribute(int number) const {
  int value = 0;
  return driver.attribute(&value, number, index) ? 0 : value;
}

int GpuDevice::indexOf(const Device* place) {
  return place ? static_cast<const GpuDevice*>(place)->index : cudaCpuDeviceId;
}

const Driver& GpuDevice::use() const {
  Result result = activate();
  if (!result) return driver;
  require(result != cudaErrorNotPermitted, cudaErrorNotPermitted);  // From within a callback.
  // Some faults outlast even a reset.
  fail(isFault(result) ? cudaErrorDevicesUnavailable : cudaError_t(result),
       std::string("cannot use ") + properties_.name + ": " + describe(result));
}

bool GpuDevice::noteFault(Result result) {
  if (!isFault(result)) return false;
  cudaError_t none = cudaSuccess;
  if (fault.compare_exchange_strong(none, cudaError_t(result)) && result != cudaErrorAssert)
    reportError(std::string("a kernel failed on ") + properties_.name + ": " + describe(result));
  return true;
}

void GpuDevice::check(Result result) {
  if (!result) return;
  noteFault(result);
  fail(cudaError_t(result));
}

bool GpuDevice::finished(Result result) {
  if (result == cudaErrorNotReady) return false;
  if (!noteFault(result)) check(result);
  return true;
}

size_t GpuDevice::freeMemory() const {
  size_t free, total;
  if (Result result = use().memoryInfo(&free, &total)) fail(cudaError_t(result));
  return free;
}

void* GpuDevice::allocate(size_t bytes, MemoryKind kind) {
  void* pointer = nullptr;
  Result result = kind == MemoryKind::Device ? use().allocate(&pointer, bytes)
                  : kind == MemoryKind::Managed
                      ? use().allocateManaged(&pointer, bytes, cudaMemAttachGlobal)
                      : use().allocateHost(&pointer, bytes, kPortableAndMapped);
  if (result != cudaErrorMemoryAllocation) {
    check(result);
    return pointer;
  }
  // Only once, since some programs find the largest size by trying.
  if (kind == MemoryKind::Device && !warnedOfExhaustion_.exchange(true))
    warn("cannot allocate " + std::to_string(bytes) + " bytes on " + properties_.name +
         ", which has " + std::to_string(freeMemory() >> 20) + " MiB free");
  return nullptr;
}

void GpuDevice::release(void* pointer, MemoryKind kind) {
  noteFault(kind == MemoryKind::Pinned ? use().releaseHost(pointer) : use().release(pointer));
}

void* GpuDevice::registerHost(void* pointer, size_t bytes) {
  void* onDevice;
  check(use().registerHost(pointer, bytes, kPortableAndMapped));
  check(driver.mappedAddress(&onDevice, pointer, 0));
  return onDevice;
}

void GpuDevice::unregisterHost(void* pointer) { noteFault(use().unregisterHost(pointer)); }

void GpuDevice::advise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, Device* place) {
  noteFault(use().advise(pointer, bytes, advice, indexOf(place)));
}

bool GpuDevice::reaches(const Device& peer) const {
  int can = 0;
  return !driver.canAccessPeer(&can, index, indexOf(&peer)) && can;
}

std::unique_ptr<Queue> GpuDevice::createQueue(const QueueOptions& options) {
  return gpu::createQueue(*this, options);
}

std::unique_ptr<KernelCode> GpuDevice::load(const Artifact& artifact,
                                            const KernelDescription& kernel,
                                            const std::vector<void*>& variables) {
  return std::make_unique<LoadedKernel>(*this, artifact, kernel, variables);
}

void GpuDevice::setLimit(cudaLimit limit, size_t value) {
  // The rest concern the vendor's own runtime, or are hints.
  if (limit <= cudaLimitMallocHeapSize) check(use().setLimit(limit, value));
}

void GpuDevice::reset() {
  std::lock_guard lock(eventsMutex_);
  for (auto& spare : spareEvents_) spare.clear();
  mirrors.clear();
  generation++;
  Device::reset();
  check(resetDriver());
}

void GpuDevice::copyNow(void* to, const void* from, size_t bytes) {
  Copy whole = {{static_cast<char*>(to)}, {static_cast<char*>(const_cast<void*>(from))}, {bytes}};
  ownQueue_->submit(std::move(whole));
  ownQueue_->synchronize();
}

EventHandle GpuDevice::takeEvent(bool timed) {
  EventHandle event;
  std::unique_lock lock(eventsMutex_);
  if (auto& spare = spareEvents_[timed]; !spare.empty()) {
    event = spare.back();
    spare.pop_back();
    return event;
  }
  lock.unlock();
  check(use().createEvent(&event, timed ? cudaEventDefault : cudaEventDisableTiming));
  return event;
}

void GpuDevice::returnEvent(EventHandle event, bool timed) {
  std::lock_guard lock(eventsMutex_);
  spareEvents_[timed].push_back(event);
}

}  // namespace anywarp::gpu
