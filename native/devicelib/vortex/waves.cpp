// The schedulers for threads that never wait, or only at barriers.
#include "core.h"

using namespace anywarp::vortex;

ANYWARP_LIBRARY void __anywarp_run_freely(const LaunchPrefix& launch) {
  Core core(launch);
  unsigned long wave = core.warp, waves = core.waves();
  core.forEachBlock([&] {
    ANYWARP_LOOP for (; wave < waves; wave += core.warps) {
      unsigned index = wave * core.lanes + core.lane;
      if (core.exists(index)) core.step(kStart, index, nullptr, 0);
    }
    // The next block starts on the next warp, so that small blocks fill the core too.
    wave -= waves;
    if (__anywarp_plan_has_shared()) core.waitForWarps();
  });
}

// Where a whole block comes to each barrier together, its threads have one state between them.
// This calls `__anywarp_run_region` with that as a constant, so that each region gets its own loop.
extern "C" unsigned __anywarp_plan_region(unsigned state, Core& core, unsigned long& votes);

ANYWARP_LIBRARY unsigned __anywarp_run_region(unsigned state, Core& core, unsigned long& votes) {
  unsigned next = kEnd, lastVotes = votes;
  unsigned long wave = core.warp;
  votes = 0;
  ANYWARP_LOOP do {
    unsigned long index = wave * core.lanes + core.lane;
    Thread& thread = core.thread(index);
    if (core.exists(index)) next = core.step(state, index, &thread, lastVotes);
    if (mayWait(kCount))
      votes += __builtin_popcount(ballot(core.exists(index) & (thread.operands[0] != 0)));
  }
  while ((wave += core.warps) < core.waves());
  // The first lane always has a thread.
  return uniform(core.threads % core.lanes ? __anywarp_vortex_shfl_index(next, 31 << 6) : next);
}

ANYWARP_LIBRARY void __anywarp_run_in_regions(const LaunchPrefix& launch) {
  Core core(launch);
  if (core.warp >= core.waves()) return;
  if (core.warps > core.waves()) core.warps = core.waves();
  core.forEachBlock([&] {
    unsigned state = kStart;
    unsigned long votes = 0;
    ANYWARP_LOOP do {
      state = __anywarp_plan_region(state, core, votes);
      mayWait(kCount) ? void(votes = core.tally(votes)) : core.waitForWarps();
    }
    while (state != kEnd);
  });
}

ANYWARP_LIBRARY void __anywarp_run_in_rounds(const LaunchPrefix& launch) {
  Core core(launch);
  auto forEachThread = [&](auto visit) {
    ANYWARP_LOOP for (unsigned long wave = core.warp; wave * core.lanes < core.threads;
                      wave += core.warps) {
      unsigned long index = wave * core.lanes + core.lane;
      visit(index, core.thread(index));
    }
  };
  core.forEachBlock([&] {
    forEachThread(
        [&](unsigned index, Thread& thread) { thread.state = core.exists(index) ? kStart : kEnd; });
    // The low half counts the warps that have threads left, and the high half the votes.
    unsigned long total = 0;
    ANYWARP_LOOP do {
      unsigned states = 0;
      unsigned long votes = 0;
      forEachThread([&](unsigned index, Thread& thread) {
        unsigned state = thread.state = core.step(thread.state, index, &thread, total >> 32);
        states |= state;
        if (mayWait(kCount))
          votes += __builtin_popcount(ballot((state & kWaitBits) == kCount && thread.operands[0]));
      });
      total = core.tally(votes << 32 | (ballot(states != kEnd) != 0));
    }
    while (unsigned(total));
  });
}
