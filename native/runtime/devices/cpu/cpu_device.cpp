#include "devices/cpu/cpu_device.h"

#include <cstdio>
#include <cstring>

#include "core/status.h"
#include "devices/cpu/check/checked_device.h"
#include "devices/cpu/check/checker.h"
#include "devices/cpu/kernel.h"
#include "devices/cpu/kernel_heap.h"
#include "devices/cpu/queue.h"

namespace anywarp::cpu {
namespace {

constexpr int kMostDevices = 64;
constexpr size_t kLargestStack = 512 << 10;

std::vector<std::unique_ptr<Device>> open(const char* engine) {
  std::vector<std::unique_ptr<Device>> devices;
  int count = numericSetting("ANYWARP_CPU_DEVICES", 1, 1, kMostDevices);
  for (int index = 0; index < count; index++)
    devices.push_back(isChecking() ? std::make_unique<check::CheckedDevice>(index)
                                   : std::make_unique<CpuDevice>(engine, index));
  return devices;
}

}  // namespace

CpuDevice::CpuDevice(const char* engine, int index)
    : engine_(engine), properties_(commonProperties()) {
  cudaDeviceProp& p = properties_;
  snprintf(p.name, sizeof p.name, "%s (anywarp %s)", platform::processorName().c_str(), engine);
  memcpy(p.uuid.bytes, "anywarp cpu", 11);
  p.uuid.bytes[15] = p.pciBusID = index;
  p.cooperativeLaunch = 1;
  p.totalGlobalMem = platform::totalMemory();
  p.multiProcessorCount = Pool::instance().cores();
  p.clockRate = p.clockInstructionRate = 1000000;  // In kHz: clock() counts nanoseconds.
  // Programs divide by these, so they get a desktop's values.
  p.memoryClockRate = 2400000;
  p.memoryBusWidth = 128;
  p.l2CacheSize = 8 << 20;
  p.hostNativeAtomicSupported = p.directManagedMemAccessFromHost = 1;
}

size_t CpuDevice::freeMemory() const { return platform::availableMemory(); }

std::unique_ptr<Queue> CpuDevice::createQueue(const QueueOptions&) {
  return cpu::createQueue(*this);
}

Record CpuDevice::target() const {
  static const std::string& host = *new std::string(platform::processorIdentity());
  return Record().add("target", engine_).add("host", host).add("processor", setting("ANYWARP_CPU"));
}

std::unique_ptr<KernelCode> CpuDevice::load(const Artifact& artifact,
                                            const KernelDescription& kernel,
                                            const std::vector<void*>& variables) {
  return std::make_unique<LoadedKernel>(*this, artifact, kernel, variables);
}

void CpuDevice::setLimit(cudaLimit limit, size_t value) {
  if (limit != cudaLimitStackSize) return;
  require(value <= kLargestStack);
  stackLimit = value;
}

void CpuDevice::reset() {
  KernelHeap::of(*this).clear();
  Device::reset();
}

std::vector<std::unique_ptr<Device>> openVectorDevices() { return open("cpu"); }
std::vector<std::unique_ptr<Device>> openThreadDevices() { return open("cpu-threads"); }

}  // namespace anywarp::cpu
