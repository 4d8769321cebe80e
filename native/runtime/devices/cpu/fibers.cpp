#include "devices/cpu/fibers.h"

#include <algorithm>
#include <climits>
#include <utility>

#include "devices/cpu/check/watch.h"

namespace anywarp::cpu {
namespace {

// Rounds that lanes wait to converge with others that spin, which may be waiting for them.
constexpr unsigned kPatience = 64;
constexpr unsigned kRoundsBeforeStall = 1024;

}  // namespace

void Fibers::prepare(KernelEntry* entry, const char* arguments, size_t stackBytes, bool guarded) {
  entry_ = entry;
  arguments_ = arguments;
  const unsigned* size = state_.blockSize;
  threads_.resize(size[0] * size[1] * size[2]);
  warps_.resize((threads_.size() + 31) / 32);
  for (unsigned i = 0; i < threads_.size(); i++)
    threads_[i] = {nullptr, {i % size[0], i / size[0] % size[1], i / size[0] / size[1]}, {}, 0, 0, 0, 0, 0};

  size_t page = platform::pageSize();
  // An odd number of pages keeps the stacks' tops out of each other's cache sets.
  stackBytes = ((stackBytes / page + 3) | 1) * page;
  if (stackBytes > stackBytes_ || threads_.size() > stackCount_) {
    stackBytes_ = std::max(stackBytes_, stackBytes);
    stackCount_ = std::max(stackCount_, threads_.size());
    stacks_.clear();
    guarded_ = false;
  }
  state_.stackBytes = stackBytes_ * stackCount_;
  state_.stacks = stacks_.atLeast(state_.stackBytes);
  if (guarded && !std::exchange(guarded_, true))
    for (size_t i = 0; i < stackCount_; i++)
      platform::forbidAccess(state_.stacks + i * stackBytes_, page);
}

void Fibers::runThread(void* self) {
  Fibers& fibers = *static_cast<Fibers*>(self);
  BlockState& state = fibers.state_;
  fibers.entry_(&state, fibers.arguments_, state.shared, state.scratch);
  if (fibers.watch()) fibers.watch()->waits.exit(fibers.running_ - fibers.threads_.data());
  fibers.runningWarp_->live &= ~(1u << state.lane);
  platform::anywarpSwitchFiber(&fibers.running_->context, fibers.scheduler_);
}

void Fibers::runBlock(const std::function<void()>& stalled) {
  for (size_t i = 0; i < threads_.size(); i++)
    threads_[i].context =
        platform::makeFiber(state_.stacks + (i + 1) * stackBytes_ - i % 32 * 128, runThread, this);
  for (size_t number = 0; number < warps_.size(); number++) {
    Lanes lanes = ~0u >> (32 - std::min<size_t>(32, threads_.size() - 32 * number));
    warps_[number] = {lanes, lanes, 0, 0, 0, 0, 0};
  }
  votes_ = 0;
  // Barriers do not reset the count: a loop that waits for another block may pass through them.
  for (unsigned roundsSpun = 0;;) {
    Lanes live = 0, elsewhere = 0;
    for (unsigned number = 0; number < warps_.size(); number++) {
      runWarp(number);
      live |= warps_[number].live;
      elsewhere |= warps_[number].live & ~warps_[number].atBarrier;
    }
    if (!live) return;
    if (!elsewhere) {
      releaseBarrier();
    } else if (++roundsSpun % kRoundsBeforeStall == 0) {
      stalled();
    }
  }
}

// Runs a warp until each of its lanes has exited, waits at a barrier, or depends on a spinner.
void Fibers::runWarp(unsigned number) {
  Warp& warp = *(runningWarp_ = &warps_[number]);
  Thread* lanes = &threads_[32 * number];
  warp.runnable |= std::exchange(warp.spinning, 0);
  while (warp.runnable) {
    forEachLane(std::exchange(warp.runnable, 0), [&](unsigned lane) {
      running_ = &lanes[state_.lane = lane];
      std::copy_n(running_->index, 3, state_.thread);
      platform::anywarpSwitchFiber(&scheduler_, running_->context);
    });
    if (releaseMeetings(warp, lanes, true)) continue;
    if (warp.converging && (!warp.spinning || ++warp.patience > kPatience)) {
      releaseConverged(warp, lanes);
    } else if (!warp.spinning) {
      // The missing lanes are at a barrier or another operation, and will never come.
      releaseMeetings(warp, lanes, false);
    }
  }
}

bool Fibers::releaseMeetings(Warp& warp, Thread* lanes, bool waitForAll) {
  for (Lanes unseen = warp.meeting; unseen;) {
    const Thread& first = lanes[__builtin_ctz(unseen)];
    Lanes group = 0, votes = 0;
    forEachLane(unseen, [&](unsigned lane) {
      if (lanes[lane].mask != first.mask || lanes[lane].operation != first.operation) return;
      group |= 1u << lane;
      votes |= Lanes(lanes[lane].value != 0) << lane;
    });
    unseen &= ~group;
    if (waitForAll && first.mask & warp.live & ~group) continue;
    if (watch()) reportMeeting(warp, lanes, group);
    forEachLane(group, [&](unsigned lane) {
      unsigned source = lanes[lane].sourceLane % 32;
      lanes[lane].result = first.operation == WarpOperation::Ballot ? votes & first.mask
                           : group >> source & 1                    ? lanes[source].value
                                                                    : 0;
    });
    warp.meeting &= ~group;
    warp.runnable |= group;
  }
  return warp.runnable != 0;
}

// Sites are numbered in program order, so letting the earliest go lets it catch up with the rest.
void Fibers::releaseConverged(Warp& warp, Thread* lanes) {
  unsigned earliest = UINT_MAX;
  Lanes group = 0;
  forEachLane(warp.converging, [&](unsigned lane) { earliest = std::min(earliest, lanes[lane].site); });
  forEachLane(warp.converging, [&](unsigned lane) { group |= Lanes(lanes[lane].site == earliest) << lane; });
  forEachLane(group, [&](unsigned lane) { lanes[lane].result = group; });
  warp.converging &= ~group;
  warp.runnable = group;
  // The holder of a lock runs out of patience once, not at each step while the others spin.
  if (!warp.converging && !warp.spinning) warp.patience = 0;
}

check::Watch* Fibers::watch() const { return static_cast<check::Watch*>(state_.probes); }

void Fibers::reportMeeting(const Warp& warp, const Thread* lanes, Lanes group) {
  unsigned number = &warp - warps_.data();
  forEachLane(group, [&](unsigned lane) {
    unsigned source = lanes[lane].sourceLane % 32;
    if (lanes[lane].operation == WarpOperation::ReadLane && (lanes[lane].mask & ~group) >> source & 1)
      watch()->waits.readAbsentLane(32 * number + lane, source);
  });
  watch()->meet(number, group, lanes[__builtin_ctz(group)].mask, warp.live);
}

void Fibers::releaseBarrier() {
  if (watch()) watch()->passBarrier();
  votesAtRelease_ = std::exchange(votes_, 0);
  for (Warp& warp : warps_) warp.runnable = std::exchange(warp.atBarrier, 0);
}

void Fibers::suspend(Lanes Warp::*set) {
  runningWarp_->*set |= 1u << state_.lane;
  platform::anywarpSwitchFiber(&running_->context, scheduler_);
}

unsigned Fibers::barrier(int predicate) {
  votes_ += predicate != 0;
  suspend(&Warp::atBarrier);
  return votesAtRelease_;
}

unsigned Fibers::meet(WarpOperation operation, unsigned mask, unsigned value, unsigned lane) {
  running_->operation = operation;
  running_->mask = mask;
  running_->value = value;
  running_->sourceLane = lane;
  suspend(&Warp::meeting);
  return running_->result;
}

unsigned Fibers::converge(unsigned site) {
  running_->site = site;
  suspend(&Warp::converging);
  return running_->result;
}

void Fibers::yield() { suspend(&Warp::spinning); }

}  // namespace anywarp::cpu
