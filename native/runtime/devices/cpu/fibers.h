// The cpu-threads engine: runs a block as one fiber a thread.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "devices/cpu/kernel_abi.h"
#include "devices/cpu/lanes.h"
#include "devices/cpu/pages.h"
#include "platform/fiber.h"

namespace anywarp::cpu {

namespace check {
class Watch;
}

class Fibers {
 public:
  explicit Fibers(BlockState& state) : state_(state) {}

  // Gets ready for blocks of the state's size. Guard pages are for stacks of unknown depth.
  void prepare(KernelEntry* entry, const char* arguments, size_t stackBytes, bool guarded);

  // `stalled` is called now and then while every thread that could run is only spinning.
  void runBlock(const std::function<void()>& stalled);

  // Called by the running thread.
  unsigned barrier(int predicate);
  unsigned meet(WarpOperation operation, unsigned mask, unsigned value, unsigned lane);
  unsigned converge(unsigned site);
  void yield();

 private:
  struct Thread {
    platform::FiberContext context;
    unsigned index[3];
    WarpOperation operation;
    Lanes mask;
    unsigned value, sourceLane, site, result;
  };

  // Each live lane is in exactly one of the other sets, unless it is the one running.
  struct Warp {
    Lanes live, runnable, meeting, converging, spinning, atBarrier;
    unsigned patience;
  };

  static void runThread(void* self);
  void suspend(Lanes Warp::*set);
  void runWarp(unsigned number);
  bool releaseMeetings(Warp& warp, Thread* lanes, bool waitForAll);
  void releaseConverged(Warp& warp, Thread* lanes);
  void releaseBarrier();
  check::Watch* watch() const;
  void reportMeeting(const Warp& warp, const Thread* lanes, Lanes group);

  BlockState& state_;
  KernelEntry* entry_;
  const char* arguments_;
  Pages stacks_;
  size_t stackBytes_ = 0, stackCount_ = 0;
  bool guarded_ = false;

  std::vector<Thread> threads_;
  std::vector<Warp> warps_;
  platform::FiberContext scheduler_;
  Thread* running_;
  Warp* runningWarp_;
  unsigned votes_, votesAtRelease_;
};

}  // namespace anywarp::cpu
