// One device as a program sees it. Contexts are never destroyed, so that exit handlers and
// static destructors may still call the runtime.
#pragma once

#include <array>
#include <mutex>
#include <set>

#include "core/status.h"
#include "core/stream.h"

namespace anywarp {

// What it takes to order blocking streams against the legacy default stream.
struct DefaultStreamOrder {
  std::mutex mutex;
  uint64_t defaultWork = 0;
  std::vector<std::shared_ptr<Stream>> streamsAhead;
};

// The choices that a program makes for a device, and that cudaDeviceReset undoes.
struct Preferences {
  unsigned flags = 0;
  cudaFuncCache cache = cudaFuncCachePreferNone;
  std::array<size_t, cudaLimitPersistingL2CacheSize + 1> limits = {1024, 8448 << 10, 8 << 20, 2,
                                                                   2048, 64,      0};
  std::set<int> peers;
};

class Context {
 public:
  Context(Device& device, int ordinal);

  static int count();
  static Context& at(int ordinal);
  // Adds a device to those that the program sees, unless it is one of them already.
  static Context& adopt(std::unique_ptr<Device> device);
  static void select(int ordinal);
  static Context& selected();
  // Whether the devices were ever asked for, and whether this thread has used or selected one.
  static bool areOpen();
  static bool isInUse();
  static void deselect();
  // As `selected`, but fails if a kernel has faulted there.
  static Context& current();

  std::shared_ptr<Stream> addStream(const QueueOptions& options);
  // Forgets a stream as soon as its work is done.
  void retire(const std::shared_ptr<Stream>& stream);

  // Waits for all its work, and `synchronize` then reports on it.
  void drain();
  void synchronize();
  void reset();

  void checkFault() const {
    InCallback::forbid();
    if (cudaError_t code = device.fault.load(std::memory_order_relaxed)) fail(code);
  }

  // What every wait for the device ends with: printed text, and the news of a fault.
  void afterWaiting() {
    device.flushOutput();
    checkFault();
    if (hasIdleJobs_.load(std::memory_order_relaxed)) runIdleJobs();
    if (poolsHaveExcess.load(std::memory_order_relaxed)) trimPools();
  }

  // Runs `job` at the end of a wait that leaves the device idle. Loading code on a GPU waits for
  // its kernels, and at any other time one of them may be waiting for the host.
  void whenIdle(std::function<void()> job);

  Device& device;
  const int ordinal;
  DefaultStreamOrder order;
  const std::shared_ptr<Stream> defaultStream;

  std::mutex preferencesMutex;
  Preferences preferences;

  std::atomic<unsigned> resets{0};
  std::atomic<bool> poolsHaveExcess{false};

 private:
  bool allStreamsIdle() const;
  void runIdleJobs();
  void trimPools();

  std::mutex streamsMutex_;
  std::vector<std::shared_ptr<Stream>> streams_, retired_;
  std::vector<std::function<void()>> idleJobs_;
  std::atomic<bool> hasIdleJobs_{false};
};

}  // namespace anywarp
