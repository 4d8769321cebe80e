// Which accesses of a launch happen before which.
//
// Barriers and warp operations are modelled exactly. Signals through memory are modelled with one
// clock: a thread that reads a signal is ordered after all that was released until that signal was
// written, at any address. That may hide a race, but never invents one.
#pragma once

#include <array>
#include <deque>
#include <memory>
#include <optional>
#include <shared_mutex>
#include <unordered_map>
#include <vector>

#include "devices/cpu/check/shadow.h"
#include "devices/cpu/lanes.h"

namespace anywarp::cpu::check {

class LaunchOrder {
 public:
  // It covers the thread's accesses until `now`, and those that it had met or passed a barrier
  // with.
  struct Release {
    unsigned thread;
    Epoch now, warp, barrier;
    bool coversWrites;
    uint64_t clock = 0;
  };

  explicit LaunchOrder(uint64_t blocks);

  Epoch takeEpochs(uint64_t block, Epoch count);
  // None for an epoch of another launch.
  std::optional<uint64_t> blockOf(Epoch epoch);

  void signal(const void* address, uint64_t block, std::optional<Release> release);
  uint64_t clockAt(const void* address) { return slot(address); }
  bool wasReleased(Stamp access, bool wrote, uint64_t clock);

  void arriveAtGridBarrier();

  // All earlier epochs belong to other launches, or precede a grid barrier.
  std::atomic<Epoch> settled;

 private:
  struct Range {
    Epoch first, end;
    uint64_t block;
  };

  std::atomic<uint64_t>& slot(const void* address) {
    return signals_[(uintptr_t(address) >> 3) % signals_.size()];
  }

  const uint64_t blocks_;
  std::atomic<uint64_t> arrivals_{0};
  std::shared_mutex mutex_;
  std::deque<Range> ranges_;
  std::unordered_map<uint64_t, std::vector<Release>> releases_;
  uint64_t clock_ = 0;
  std::array<std::atomic<uint64_t>, 1021> signals_{};
};

// The block that one worker is running.
class BlockOrder {
 public:
  BlockOrder(LaunchOrder& launch, unsigned threads) : launch(launch), threads_(threads) {}

  void start(uint64_t block);
  void passBarrier();
  void passGridBarrier();
  void meet(unsigned warp, Lanes lanes, bool isWholeWarp);

  void noteAccess(unsigned thread) { threads_[thread].hasNews = true; }
  void fence() { fenced_ = true; }
  // These come before a write that may be a signal, and after a read of one.
  void signal(unsigned thread, const void* address, bool releases, bool isPolledFor);
  void observe(unsigned thread, const void* address);

  bool isOwn(Stamp access) const {
    Epoch epoch = stamp::epoch(access);
    return epoch - first_ < end_ - first_ || (access >= started && isInEarlierRange(epoch));
  }
  bool happensBefore(Stamp access, bool wrote, unsigned thread);
  bool hasAcquired() const { return mostAcquired_; }

  LaunchOrder& launch;
  // Stamps from these points on.
  Stamp settled = 0, started = 0, barrier = 0, now = 0;

 private:
  struct Thread {
    uint64_t acquired = 0;
    Epoch lastMeeting = 0;
    bool hasNews = false;
  };
  // The epoch before which each lane is ordered after each other.
  using Meetings = std::array<std::array<Epoch, 32>, 32>;

  void takeRange(Epoch count);
  Epoch tick();
  bool isInEarlierRange(Epoch epoch) const;

  uint64_t block_ = 0;
  Epoch first_ = 0, end_ = 0;
  std::vector<std::pair<Epoch, Epoch>> earlier_;
  std::vector<Thread> threads_;
  std::array<Epoch, 32> wholeMeetings_{};
  std::array<std::unique_ptr<Meetings>, 32> partialMeetings_;
  uint64_t acquiredByAll_ = 0, mostAcquired_ = 0;
  bool fenced_ = false;
};

}  // namespace anywarp::cpu::check
