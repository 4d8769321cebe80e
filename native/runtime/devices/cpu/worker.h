// What one host thread needs to run blocks: memory, a stack of its own, and a way out of faults.
#pragma once

#include "devices/cpu/check/watch.h"
#include "devices/cpu/fibers.h"
#include "devices/cpu/kernel.h"
#include "platform/faults.h"

namespace anywarp::cpu {

// The side of a launch that its workers see.
class RunningLaunch {
 public:
  explicit RunningLaunch(const Launch& launch)
      : launch(launch), kernel(static_cast<LoadedKernel&>(*launch.code)) {}
  virtual ~RunningLaunch() = default;

  virtual bool claimBlocks(uint64_t& first, uint64_t& end) = 0;
  virtual void stalled() = 0;

  void addOutput(uint64_t firstBlock, std::string text);
  // Hands what was printed to the device, in the order of the blocks.
  void publishOutput();

  const Launch& launch;
  LoadedKernel& kernel;
  alignas(64) unsigned gridCounter = 0;
  std::atomic<unsigned> workers{0};
  std::unique_ptr<check::LaunchOrder> order;  // If the kernel is checked.

 private:
  std::mutex outputMutex_;
  std::vector<std::pair<uint64_t, std::string>> output_;
};

class Worker : BlockState {
 public:
  Worker();
  static Worker& forThisThread();
  static void catchFaults();

  // Runs blocks until none are left or one faults.
  void run(RunningLaunch& launch);

 private:
  static Worker& of(BlockState* state) { return *static_cast<Worker*>(state); }
  static void onFault(platform::FaultKind kind, void* address);

  void prepare();
  void runBlocks();
  void runBlock();
  void stall();
  std::string place(bool withThread) const;
  [[noreturn]] void abandon(cudaError_t code);
  [[noreturn]] void trap(const char* reason, cudaError_t code = cudaErrorLaunchFailure);
  bool overflowedStack() const;
  void reportFailure();

  static const Services kServices;

  RunningLaunch* launch_ = nullptr;
  Pages shared_, scratch_, stack_;
  char* ownStack_;
  platform::SignalStack signalStack_;
  platform::FiberContext home_;
  Fibers fibers_{*this};
  std::unique_ptr<check::Watch> watch_;
  uint64_t firstBlock_;
  unsigned pauses_ = 0;
  std::string output_;

  cudaError_t failure_;
  const char* trapReason_;
  void* faultAddress_;
};

}  // namespace anywarp::cpu
