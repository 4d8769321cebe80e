// A GPU behind a vendor's driver. Each vendor adds the few calls in which the drivers differ.
#pragma once

#include <mutex>

#include "core/device.h"
#include "devices/gpu/constant_mirrors.h"
#include "devices/gpu/driver.h"

namespace anywarp::gpu {

class GpuDevice : public Device {
 public:
  GpuDevice(const Driver& driver, int index);

  const cudaDeviceProp& properties() const override { return properties_; }
  size_t freeMemory() const override;
  void* allocate(size_t bytes, MemoryKind kind) override;
  void release(void* pointer, MemoryKind kind) override;
  void* registerHost(void* pointer, size_t bytes) override;
  void unregisterHost(void* pointer) override;
  void advise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, Device* place) override;
  void exposeVariable(void* address) override { mirrors.expose(address); }
  bool reaches(const Device& peer) const override;
  std::unique_ptr<Queue> createQueue(const QueueOptions& options) override;
  bool ordersDefaultStream() const override { return true; }
  std::unique_ptr<KernelCode> load(const Artifact& artifact, const KernelDescription& kernel,
                                   const std::vector<void*>& variables) override;
  bool limitsRegisters() const override { return true; }
  void setLimit(cudaLimit limit, size_t value) override;
  void reset() override;

  // Directs this thread's next driver calls to this device.
  virtual Result activate() const = 0;
  virtual Result copy(const Copy& copy, StreamHandle stream) = 0;
  // `mostThreads`, unless zero, asks for code with few enough registers for such a block.
  virtual ModuleHandle loadModule(const std::string& code, unsigned mostThreads,
                                  const std::string& kernel) = 0;
  virtual Result allowSharedBytes(FunctionHandle, size_t /*bytes*/) { return 0; }
  // What a kernel prints and allocates through, where the driver does not see to that.
  virtual void* services() { return nullptr; }

  // The driver, ready for calls about this device.
  const Driver& use() const;
  // Records a kernel's fault. Returns whether the result is one.
  bool noteFault(Result result);
  void check(Result result);
  // As `check`, for a wait: its caller learns of a fault from `fault`. False if work remains.
  bool finished(Result result);

  // Copies on a stream of its own, and waits for that alone.
  void copyNow(void* to, const void* from, size_t bytes);

  EventHandle takeEvent(bool timed);
  void returnEvent(EventHandle event, bool timed);

  // How the driver names a device, or with null the host.
  static int indexOf(const Device* place);

  const Driver& driver;
  const int index;
  ConstantMirrors mirrors{*this};
  // Counts resets, each of which makes the driver's handles stale.
  std::atomic<unsigned> generation{0};

 protected:
  virtual Result resetDriver() = 0;
  // Zero if the driver does not know the attribute.
  int attribute(int number) const;

  cudaDeviceProp properties_;

 private:
  std::mutex eventsMutex_;
  std::vector<EventHandle> spareEvents_[2];
  std::unique_ptr<Queue> ownQueue_;
  std::atomic<bool> warnedOfExhaustion_{false};
};

}  // namespace anywarp::gpu
