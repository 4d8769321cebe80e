// What each kind of device provides. Everything that CUDA's semantics share lives above it.
#pragma once

#include <driver_types.h>

#include <atomic>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/cache.h"
#include "core/command.h"

namespace anywarp {

enum class MemoryKind { Device, Pinned, Managed, Registered };

// Of every allocation, as on a GPU. Textures over linear memory need it.
constexpr size_t kAllocationAlignment = 512;

class Device;

// Why a kind of device cannot be opened.
struct DeviceUnavailable : std::runtime_error {
  DeviceUnavailable(cudaError_t code, const std::string& reason, bool seemsPresent = false)
      : std::runtime_error(reason), code(code), seemsPresent(seemsPresent) {}

  cudaError_t code;
  bool seemsPresent;  // So a user would expect it to be chosen.
};

// A point in a queue.
class Marker {
 public:
  virtual ~Marker() = default;
  virtual bool reached() = 0;
  virtual void wait() = 0;
  // Both markers are timed, reached, and of one device.
  virtual float millisecondsSince(Marker& earlier) = 0;
};

// Runs commands in order, apart from the host. Work outlives the queue it was given to.
class Queue {
 public:
  virtual ~Queue() = default;
  virtual void submit(Command&& command) = 0;
  // A hint to move managed memory; a null `place` is the host.
  virtual void prefetch(const void* /*pointer*/, size_t /*bytes*/, Device* /*place*/) {}
  virtual std::shared_ptr<Marker> mark(bool timed) = 0;
  virtual void waitFor(std::shared_ptr<Marker> marker) = 0;
  virtual void synchronize() = 0;
  virtual bool idle() = 0;
};

struct QueueOptions {
  bool isLegacyDefault = false;
  bool blocking = true;  // Ordered against the legacy default stream.
  int priority = 0;
};

struct KernelDescription;

class Device {
 public:
  virtual ~Device() = default;

  virtual const cudaDeviceProp& properties() const = 0;
  virtual size_t freeMemory() const = 0;
  // A kernel that needs one that is lacking is refused.
  virtual bool hasDoubles() const { return true; }
  virtual bool hasWideAtomics() const { return true; }

  // Returns null when memory is exhausted. `kind` is never Registered.
  virtual void* allocate(size_t bytes, MemoryKind kind) = 0;
  virtual void release(void* pointer, MemoryKind kind) = 0;
  // Makes host memory reachable by kernels, and returns its address there.
  virtual void* registerHost(void* pointer, size_t /*bytes*/) { return pointer; }
  virtual void unregisterHost(void* /*pointer*/) {}
  virtual void advise(const void*, size_t /*bytes*/, cudaMemoryAdvise, Device* /*place*/) {}
  // The program has learnt a variable's address, so kernels may now write even a constant one.
  virtual void exposeVariable(void* /*address*/) {}

  // Whether its kernels can use the memory of another device of the same kind.
  virtual bool reaches(const Device& /*peer*/) const { return false; }
  virtual void setPeerAccess(Device& /*peer*/, bool /*enabled*/) {}

  virtual std::unique_ptr<Queue> createQueue(const QueueOptions& options) = 0;
  // True if its queues already follow CUDA's rules for the legacy default stream.
  virtual bool ordersDefaultStream() const { return false; }

  // Names the target, and whatever else about this device changes the code made for it.
  virtual Record target() const = 0;
  // `variables` holds the address of each of the program's variables, and outlives the code.
  virtual std::unique_ptr<KernelCode> load(const Artifact& artifact,
                                           const KernelDescription& kernel,
                                           const std::vector<void*>& variables) = 0;

  // True if how many blocks are resident depends on the code's registers.
  virtual bool limitsRegisters() const { return false; }

  virtual void setLimit(cudaLimit /*limit*/, size_t /*value*/) {}
  // Writes what kernels have printed.
  virtual void flushOutput() {}
  // Called by cudaDeviceReset, once the work is done and memory and code are released.
  virtual void reset() { fault = cudaSuccess; }

  // Set when a kernel faults. From then on every call on this device returns it.
  std::atomic<cudaError_t> fault{cudaSuccess};
};

// The devices that ANYWARP_DEVICE selects. Fails with a message if there are none.
std::vector<std::unique_ptr<Device>> openSelectedDevices();
std::vector<std::unique_ptr<Device>> openDevices(const std::string& selector);

// One line for each device of every kind: its selector, a tab, and a description.
std::string listAllDevices();

// The limits of compute capability 8.0, which every device reports.
cudaDeviceProp commonProperties();

}  // namespace anywarp
