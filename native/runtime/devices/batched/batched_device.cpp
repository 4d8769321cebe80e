#include "devices/batched/batched_device.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "core/status.h"
#include "devices/batched/kernel.h"
#include "devices/batched/queue.h"
#include "devices/batched/runner.h"

namespace anywarp::batched {
namespace {

Region plainHostMemory(size_t bytes, MemoryKind kind) {
  void* start = aligned_alloc(kAllocationAlignment, bytes + -bytes % kAllocationAlignment);
  return {static_cast<char*>(start), bytes, kind, nullptr, {start, free}};
}

}  // namespace

void fillOnHost(const Fill& fill) {
  forEachRow(fill.extent, [&](size_t y, size_t z) {
    char* row = fill.to.at(y, z);
    if (fill.valueBytes == 1) return void(memset(row, fill.value, fill.extent.bytes));
    for (size_t at = 0; at < fill.extent.bytes; at += fill.valueBytes)
      memcpy(row + at, &fill.value, fill.valueBytes);
  });
}

BatchedDevice::BatchedDevice(const char* family)
    : family(family), properties_(commonProperties()) {}
BatchedDevice::~BatchedDevice() = default;

bool BatchedDevice::offer(const std::string& feature, bool isPresent) {
  if (!isPresent || isHidden(feature) || isHidden("all")) return false;
  features_ += (features_.empty() ? "" : "+") + feature;
  return true;
}

void BatchedDevice::settle(const std::string& name) {
  cudaDeviceProp& p = properties_;
  snprintf(p.name, sizeof p.name, "%s", name.c_str());
  offer("software", !isHardware);
  limits.doubles &= !isHidden("doubles");
  limits.wideAtomics &= !isHidden("wide-atomics");
  p.sharedMemPerBlock = p.sharedMemPerBlockOptin =
      std::min(p.sharedMemPerBlock, limits.sharedBytes);
  p.maxThreadsPerBlock = std::min<size_t>(p.maxThreadsPerBlock, limits.blockThreads);
  p.canMapHostMemory = p.managedMemory = p.concurrentManagedAccess = sharesMemory_;
  // Programs divide by these, and neither API gives them.
  p.clockRate = p.clockInstructionRate = 1000000;
  p.memoryClockRate = 2400000;
  p.memoryBusWidth = 128;
  p.l2CacheSize = 8 << 20;
}

void BatchedDevice::refuse(const std::string& subject, const std::string& lack) const {
  fail(cudaErrorNotSupported, subject + " needs " + lack + ", which the " + family + " device (" +
                                  properties_.name + ") lacks; cpu and nvidia have it");
}

size_t BatchedDevice::freeMemory() const {
  std::shared_lock lock(regionsMutex_);
  return properties_.totalGlobalMem - std::min(usedBytes_, properties_.totalGlobalMem);
}

void* BatchedDevice::allocate(size_t bytes, MemoryKind kind) {
  if (kind == MemoryKind::Managed && !sharesMemory_)
    refuse("managed memory", "memory that the host shares");
  if (bytes > properties_.totalGlobalMem && kind == MemoryKind::Device) return nullptr;
  if (bytes > SIZE_MAX / 2) return nullptr;
  // Kernels reach single bytes through whole words, and a pointer may lie just past the end.
  bytes = (bytes + 8) / 8 * 8;
  DriverUse use;
  std::optional<Region> region = kind == MemoryKind::Device || sharesMemory_
                                     ? obtain(bytes, kind)
                                     : plainHostMemory(bytes, kind);
  if (!region || !region->start) return nullptr;
  std::unique_lock lock(regionsMutex_);
  if (kind == MemoryKind::Device) usedBytes_ += region->bytes;
  return regions_.emplace(region->start, *region).first->second.start;
}

std::shared_ptr<char> BatchedDevice::reserve(size_t bytes) {
  char* start = static_cast<char*>(allocate(bytes, MemoryKind::Device));
  if (!start) fail(cudaErrorMemoryAllocation, "the " + family + " device has no memory left");
  return {start, [this](char* start) { release(start, MemoryKind::Device); }};
}

void BatchedDevice::release(void* pointer, MemoryKind) {
  if (DriverUse::isOver()) return;
  std::unique_lock lock(regionsMutex_);
  auto released = regions_.extract(static_cast<char*>(pointer));
  if (released && released.mapped().kind == MemoryKind::Device)
    usedBytes_ -= released.mapped().bytes;
}

void* BatchedDevice::registerHost(void* pointer, size_t bytes) {
  DriverUse use;
  Region region = adopt(static_cast<char*>(pointer), bytes);
  std::unique_lock lock(regionsMutex_);
  regions_.emplace(region.start, region);
  // Many programs register memory only to speed up copies. A kernel that is given it is refused.
  return region.inKernels ? region.inKernels : pointer;
}

std::optional<Region> BatchedDevice::find(const void* address) const {
  std::shared_lock lock(regionsMutex_);
  auto after = regions_.upper_bound(static_cast<const char*>(address));
  if (after == regions_.begin()) return std::nullopt;
  const Region& region = std::prev(after)->second;
  return address < region.start + region.bytes ? std::optional(region) : std::nullopt;
}

std::vector<Region> BatchedDevice::regions() const {
  std::shared_lock lock(regionsMutex_);
  std::vector<Region> all;
  for (const auto& [start, region] : regions_) all.push_back(region);
  return all;
}

std::unique_ptr<Queue> BatchedDevice::createQueue(const QueueOptions&) {
  return batched::createQueue(*this);
}

Record BatchedDevice::target() const {
  return Record().add("target", family).add("processor", features_);
}

std::unique_ptr<KernelCode> BatchedDevice::load(const Artifact& artifact,
                                                const KernelDescription& kernel,
                                                const std::vector<void*>& variables) {
  DriverUse use;
  bool flushes = !keepsSubnormals || artifact.facts.number("ignores_subnormals");
  if (flushes && artifact.facts.number("has_floats") && !warnedOfFlushing_.exchange(true))
    warn(std::string(properties_.name) + " may flush subnormal floats to zero, as -ftz=true does");
  return std::make_unique<LoadedKernel>(*this, artifact, kernel, variables);
}

std::shared_ptr<Runner> BatchedDevice::borrowRunner() {
  auto giveBack = [this](Runner* runner) {
    std::lock_guard lock(mutex_);
    idleRunners_.emplace_back(runner);
  };
  std::unique_lock lock(mutex_);
  if (idleRunners_.empty())
    return lock.unlock(), std::shared_ptr<Runner>(new Runner(*this), giveBack);
  Runner* runner = idleRunners_.back().release();
  idleRunners_.pop_back();
  return {runner, giveBack};
}

std::vector<std::unique_ptr<Device>> usableAmong(
    size_t count, const std::string& api,
    const std::function<std::unique_ptr<Device>(size_t)>& open) {
  std::vector<std::unique_ptr<Device>> devices;
  std::string reasons;
  for (size_t index = 0; index < count; index++) {
    try {
      devices.push_back(open(index));
    } catch (const std::runtime_error& error) {
      reasons += (reasons.empty() ? "" : ", and ") + std::string(error.what());
    }
  }
  if (devices.empty())
    throw std::runtime_error(count ? reasons : "no " + api + " driver finds a device");
  return devices;
}

std::vector<std::unique_ptr<Device>> hardwareAmong(std::vector<std::unique_ptr<Device>> (*open)()) {
  // Loading the drivers takes longer than many programs run.
  if (!platform::mayHaveGpu()) throw std::runtime_error("the system shows no GPU");
  auto devices = open();
  auto isSoftware = [](auto& each) { return !static_cast<BatchedDevice&>(*each).isHardware; };
  devices.erase(std::remove_if(devices.begin(), devices.end(), isSoftware), devices.end());
  if (devices.empty()) throw std::runtime_error("its drivers run on the CPU");
  return devices;
}

}  // namespace anywarp::batched
