// Finds threads that wait for what never comes: lanes at a warp operation, or a signal.
#pragma once

#include <chrono>

#include "devices/cpu/check/reporter.h"
#include "devices/cpu/lanes.h"

namespace anywarp::cpu::check {

// While one lives, a host thread waits for the device, and so will not end a kernel's wait.
class HostWait {
 public:
  HostWait();
  HostWait(const HostWait&) = delete;
  ~HostWait();
};

class Waits {
 public:
  // Who, beside the block itself, could change what a thread polls.
  enum Reach { Nothing, Block, Device, Host };

  Waits(Reporter& reporter, unsigned threads);
  Waits(const Waits&) = delete;
  ~Waits();

  void startBlock();
  void arrive(unsigned thread, unsigned site) { threads_[thread].waitsAt = site; }
  void willShuffle(unsigned thread) { threads_[thread].shuffles = true; }
  void exit(unsigned thread);
  void wrote(unsigned thread, unsigned site);
  void polled(unsigned thread, const void* address, uint64_t value, Reach reach);
  void progress();

  // The scheduler has let `group` go on from an operation with this mask.
  void meet(unsigned warp, Lanes group, Lanes mask, Lanes live);
  void readAbsentLane(unsigned thread, unsigned lane);

  // Called while the block only spins. If it returns true, it has reported why.
  bool isDeadlocked();

 private:
  static constexpr int kNowhere = -1;

  struct Thread {
    int waitsAt = kNowhere, lastWrite = kNowhere;
    bool hasExited = false, shuffles = false;
    // A lane that exited without coming to an operation that named it.
    int truant = kNowhere, missedSite = kNowhere;
    uint64_t polls[2] = {};
  };

  void reportMask(unsigned site, unsigned thread, unsigned variety, const std::string& message,
                  int other = kNowhere);

  Reporter& reporter_;
  std::vector<Thread> threads_;
  unsigned lastPoller_ = 0;
  Reach reach_ = Nothing;
  bool hasMoved_ = true, isStuck_ = false;
  std::chrono::steady_clock::time_point stuckSince_;
};

}  // namespace anywarp::cpu::check
