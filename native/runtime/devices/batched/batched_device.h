// What the OpenCL, Vulkan and Vortex devices share: a stream hands its work to the driver in
// batches. Each adds memory, code and a channel to its driver.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <shared_mutex>

#include "core/description.h"
#include "core/device.h"
#include "devices/batched/hidden.h"
#include "devices/held_output.h"

namespace anywarp::batched {

// One allocation, by the addresses that the program uses for it.
struct Region {
  char* start;
  size_t bytes;
  MemoryKind kind;
  char* inKernels = start;                 // Null if they cannot reach it.
  std::shared_ptr<void> handle = nullptr;  // Frees it.
};

struct Shape {
  dim3 block;
  size_t sharedBytes;
};

// A kernel as the driver holds it.
class DriverCode {
 public:
  virtual ~DriverCode() = default;
  // Finishes compiling it, and returns what `Channel::launch` needs. Fails with a message.
  virtual void* ready(const Shape& shape) = 0;
};

struct Dispatch {
  void* code;
  dim3 grid;
  Shape shape;
  std::vector<uint64_t> words;
  // Addresses in all the memory that it may use, unless it follows pointers to any.
  std::vector<const void*> reached;
  bool followsPointers;
};

// An in-order queue of the driver's. Host memory that it was given must last until `finish`.
class Channel {
 public:
  virtual ~Channel() = default;
  virtual void launch(const Dispatch& dispatch) = 0;
  virtual void copy(const Copy& copy) = 0;
  virtual void fill(const Fill& fill) = 0;
  virtual void finish() = 0;
};

template <class Visit>
void forEachRow(const Extent& extent, Visit visit) {
  for (size_t z = 0; z < extent.depth; z++)
    for (size_t y = 0; y < extent.height; y++) visit(y, z);
}

void fillOnHost(const Fill& fill);

struct Limits {
  size_t sharedBytes = 0, blockThreads = 0;
  unsigned gridWidth = UINT32_MAX;
  bool doubles = false, wideAtomics = false;
};

class Runner;

class BatchedDevice : public Device {
 public:
  explicit BatchedDevice(const char* family);
  ~BatchedDevice() override;

  const cudaDeviceProp& properties() const override { return properties_; }
  size_t freeMemory() const override;
  bool hasDoubles() const override { return limits.doubles; }
  bool hasWideAtomics() const override { return limits.wideAtomics; }
  void* allocate(size_t bytes, MemoryKind kind) override;
  void release(void* pointer, MemoryKind kind) override;
  void* registerHost(void* pointer, size_t bytes) override;
  void unregisterHost(void* pointer) override { release(pointer, MemoryKind::Registered); }
  std::unique_ptr<Queue> createQueue(const QueueOptions& options) override;
  Record target() const override;
  std::unique_ptr<KernelCode> load(const Artifact& artifact, const KernelDescription& kernel,
                                   const std::vector<void*>& variables) override;
  void flushOutput() override { output.flush(); }

  virtual std::unique_ptr<Channel> openChannel() = 0;
  virtual std::unique_ptr<DriverCode> build(const Artifact& artifact, const std::string& name) = 0;

  std::optional<Region> find(const void* address) const;
  std::vector<Region> regions() const;
  // Memory of the runtime's own.
  std::shared_ptr<char> reserve(size_t bytes);

  // A stream borrows one for as long as it has work, so that idle streams hold nothing.
  std::shared_ptr<Runner> borrowRunner();
  [[noreturn]] void refuse(const std::string& subject, const std::string& lack) const;

  const std::string family;
  Limits limits;
  HeldOutput output;
  bool isHardware = false, keepsSubnormals = true;

 protected:
  // Nothing when memory is exhausted. `kind` is Device unless `sharesMemory_` is set.
  virtual std::optional<Region> obtain(size_t bytes, MemoryKind kind) = 0;
  // The program's own memory, whether or not kernels can be given it.
  virtual Region adopt(char* start, size_t bytes) = 0;

  // Adds one of anywarp/targets/spirv/features.py, unless it is hidden. Returns whether it did.
  bool offer(const std::string& feature, bool isPresent);
  // Fills in what follows from the limits.
  void settle(const std::string& name);

  cudaDeviceProp properties_;
  // Whether there is memory that the host and kernels both see, at one address.
  bool sharesMemory_ = false;

 private:
  std::string features_;
  mutable std::shared_mutex regionsMutex_;
  std::map<const char*, Region> regions_;
  size_t usedBytes_ = 0;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Runner>> idleRunners_;
  std::atomic<bool> warnedOfFlushing_{false};
};

// Those that `open` does not throw for. Throws, with the reasons, if there is none.
std::vector<std::unique_ptr<Device>> usableAmong(
    size_t count, const std::string& api,
    const std::function<std::unique_ptr<Device>(size_t)>& open);

// The devices that are real GPUs. Throws if there is none.
std::vector<std::unique_ptr<Device>> hardwareAmong(std::vector<std::unique_ptr<Device>> (*open)());

}  // namespace anywarp::batched
