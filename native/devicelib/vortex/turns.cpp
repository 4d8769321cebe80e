// The scheduler for threads that wait for anything: lanes of their CUDA warp that are in another
// wave or on the other side of a branch, or a lock. It keeps the rules of the cpu-threads engine.
//
// One hardware warp runs all the waves of a CUDA warp, so none of this needs an atomic operation.
#include "core.h"

using namespace anywarp::vortex;

namespace {

// Rounds that lanes wait to converge with others that spin, which may be waiting for them.
constexpr unsigned kPatience = 64;

// A set of a CUDA warp's threads.
using Lanes = unsigned;

class Warp : public WarpRecord {
 public:
  Warp(const Core& core, unsigned number) : core_(core), first_(32 * number) {
    const WarpRecord& kept = core.record->warps[number];
    live = uniform(kept.live);
    runnable = uniform(kept.runnable);
    spinning = mayWait(kYield) ? uniform(kept.spinning) : 0;
    // Only a thread that spins can keep others waiting for anything but a barrier.
    meeting = mayWait(kYield) && mayMeet() ? uniform(kept.meeting) : 0;
    converging = mayWait(kYield) && mayWait(kConverge) ? uniform(kept.converging) : 0;
    patience = mayWait(kYield) ? uniform(kept.patience) : 0;
    atBarrier = uniform(kept.atBarrier);
  }

  void start() {
    unsigned count = core_.threads - first_;
    live = runnable = count < 32 ? (1u << count) - 1 : ~0u;
    spinning = meeting = converging = atBarrier = patience = 0;
    forWaves(live, [](Thread& thread, unsigned, bool) { thread.state = kStart; });
  }

  // Runs until each thread has ended, waits at a barrier, or depends on one that spins.
  void run(unsigned lastVotes, unsigned long& votes) {
    runnable |= spinning, spinning = 0;
    ANYWARP_LOOP while (runnable) {
      resume(lastVotes, votes);
      ANYWARP_LOOP for (bool waitsForAll = true;; waitsForAll = false) {
        if (mayMeet()) releaseMeetings(waitsForAll);
        if (runnable || !waitsForAll) break;
        if (converging && (!spinning || ++patience > kPatience)) releaseConverged();
        // Otherwise the missing lanes are at a barrier or another operation, and will never come.
        if (runnable || spinning || !meeting) break;
      }
    }
  }

 private:
  static bool mayMeet() { return mayWait(kSync) || mayWait(kBallot) || mayWait(kReadLane); }

  // Visits the waves that hold any of these, with each lane's thread and whether it is one.
  template <class Visit>
  void forWaves(Lanes some, Visit visit) const {
    if (core_.lanes == 32)
      return visit(core_.thread(first_ + core_.lane), 0, some >> core_.lane & 1);
    ANYWARP_LOOP for (unsigned start = 0; some;
                      start += core_.lanes,
                      some >>= core_.lanes) if (some & ((1u << core_.lanes) - 1))
        visit(core_.thread(first_ + start + core_.lane), start, some >> core_.lane & 1);
  }

  const Thread& firstOf(Lanes some) const { return core_.thread(first_ + __builtin_ctz(some)); }

  void resume(unsigned lastVotes, unsigned long& votes) {
    Lanes chosen = runnable;
    runnable = 0;
    forWaves(chosen, [&](Thread& thread, unsigned start, bool isChosen) {
      unsigned wait = kStart;
      if (isChosen) {
        thread.state = core_.step(thread.state, first_ + start + core_.lane, &thread, lastVotes);
        wait = thread.state & kWaitBits;
      }
      auto waiting = [&](Wait least, Wait most) {
        return ballot(wait - least <= most - least) << start;
      };
      live &= ~waiting(kEnd, kEnd);
      if (mayWait(kBarrier) || mayWait(kCount)) atBarrier |= waiting(kBarrier, kCount);
      if (mayWait(kCount))
        votes += __builtin_popcount(ballot(wait == kCount && thread.operands[0]));
      if (mayMeet()) meeting |= waiting(kSync, kReadLane);
      if (mayWait(kConverge)) converging |= waiting(kConverge, kConverge);
      if (mayWait(kYield)) spinning |= waiting(kYield, kYield);
    });
  }

  void releaseMeetings(bool waitsForAll) {
    ANYWARP_LOOP for (Lanes unseen = meeting; unseen;) {
      const Thread& first = firstOf(unseen);
      unsigned kind = uniform(first.state) & kWaitBits, mask = uniform(first.operands[0]);
      Lanes group = 0, votes = 0;
      forWaves(unseen, [&](Thread& thread, unsigned start, bool isUnseen) {
        bool isAlike = ((thread.state & kWaitBits) == kind) & (thread.operands[0] == mask);
        group |= ballot(isUnseen & isAlike) << start;
        if (mayWait(kBallot)) votes |= ballot(thread.operands[1] != 0) << start;
      });
      unseen &= ~group;
      if (waitsForAll && mask & live & ~group) continue;
      if (mayWait(kBallot) && kind == kBallot) give(group, votes & group & mask);
      if (mayWait(kReadLane) && kind == kReadLane) exchange(group);
      meeting &= ~group;
      runnable |= group;
    }
  }

  void give(Lanes group, unsigned result) const {
    forWaves(group, [&](Thread& thread, unsigned, bool isMember) {
      if (isMember) thread.result = result;
    });
  }

  void exchange(Lanes group) const {
    forWaves(group, [&](Thread& thread, unsigned, bool isMember) {
      unsigned source = thread.operands[2] % 32;
      unsigned value = core_.thread(first_ + source).operands[1] & -(group >> source & 1);
      if (isMember) thread.result = value;
    });
  }

  // Sites are numbered in program order, so letting the earliest go lets it catch up with the rest.
  void releaseConverged() {
    unsigned earliest = ~0u;
    ANYWARP_LOOP for (Lanes unseen = converging; unseen;) {
      unsigned site = uniform(firstOf(unseen).operands[0]);
      Lanes group = 0;
      forWaves(unseen, [&](Thread& thread, unsigned start, bool isUnseen) {
        group |= ballot(isUnseen & (thread.operands[0] == site)) << start;
      });
      unseen &= ~group;
      if (site < earliest) earliest = site, runnable = group;
    }
    give(runnable, runnable);
    converging &= ~runnable;
    // The holder of a lock runs out of patience once, not at each step while the others spin.
    if (!converging && !spinning) patience = 0;
  }

  const Core& core_;
  const unsigned first_;
};

}  // namespace

ANYWARP_LIBRARY void __anywarp_run_in_turns(const LaunchPrefix& launch) {
  // A tally counts the warps that live, those of them that are not at the barrier, and the votes.
  constexpr unsigned long kLive = 1, kElsewhere = 1 << 16, kVote = 1ul << 32;
  Core core(launch);
  core.forEachBlock([&] {
    unsigned long total = 0, votes = 0;
    ANYWARP_LOOP do {
      bool isFirst = !total, isReleased = unsigned(total) < kElsewhere;
      if (isReleased) votes = 0;
      unsigned long own = 0;
      ANYWARP_LOOP for (unsigned number = core.warp; 32 * number < core.threads;
                        number += core.warps) {
        Warp warp(core, number);
        if (isFirst) warp.start();
        if (isReleased) warp.runnable |= warp.atBarrier, warp.atBarrier = 0;
        warp.run(total / kVote, votes);
        own += (warp.live ? kLive : 0) + (warp.live & ~warp.atBarrier ? kElsewhere : 0);
        core.record->warps[number] = warp;
      }
      total = core.tally(own + votes * kVote);
    }
    while (unsigned(total));
  });
}
