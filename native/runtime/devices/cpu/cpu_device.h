// The host's own cores as a CUDA device, under either engine.
#pragma once

#include "core/host_backed.h"
#include "devices/cpu/heap.h"
#include "devices/held_output.h"

namespace anywarp::cpu {

class CpuDevice : public Device, public HostBacked {
 public:
  CpuDevice(const char* engine, int index);

  const cudaDeviceProp& properties() const override { return properties_; }
  size_t freeMemory() const override;
  void* allocate(size_t bytes, MemoryKind) override { return heap_.allocate(bytes); }
  void release(void* pointer, MemoryKind) override { heap_.release(pointer); }
  std::unique_ptr<Queue> createQueue(const QueueOptions&) override;
  Record target() const override;
  std::unique_ptr<KernelCode> load(const Artifact& artifact, const KernelDescription& kernel,
                                   const std::vector<void*>& variables) override;
  void setLimit(cudaLimit limit, size_t value) override;
  void flushOutput() override { output.flush(); }
  void reset() override;

  HeldOutput output;
  std::atomic<size_t> stackLimit{0};

 private:
  const char* engine_;
  cudaDeviceProp properties_;
  Heap heap_;
};

std::vector<std::unique_ptr<Device>> openVectorDevices();
std::vector<std::unique_ptr<Device>> openThreadDevices();

}  // namespace anywarp::cpu
