// The CPU under the checker: cpu-threads, with memory that the checker keeps.
#pragma once

#include "devices/cpu/check/regions.h"
#include "devices/cpu/cpu_device.h"
#include "devices/cpu/worker.h"

namespace anywarp::cpu::check {

class CheckedDevice final : public CpuDevice {
 public:
  // The host may touch device memory before any kernel has run.
  explicit CheckedDevice(int index) : CpuDevice("cpu-check", index) { Worker::catchFaults(); }

  void* allocate(size_t bytes, MemoryKind kind) override { return regions::allocate(bytes, kind); }
  void release(void* pointer, MemoryKind) override { regions::release(pointer); }
  void* registerHost(void* pointer, size_t bytes) override {
    regions::adopt(Region::Registered, pointer, bytes);
    return pointer;
  }
  void unregisterHost(void* pointer) override { regions::release(pointer); }
};

}  // namespace anywarp::cpu::check
