// What the schedulers share. Each runs on every lane of every hardware warp, and maps a
// CUDA grid onto them: a block to a core, and a wave, as many threads as there are lanes, to a
// warp.
#pragma once

#include "devices/vortex/launch_abi.h"
#include "library.h"

#define ANYWARP_LOOP _Pragma("nounroll")

extern "C" {
unsigned long __anywarp_vortex_register(unsigned number);
unsigned __anywarp_vortex_vote_ballot(unsigned vote);
unsigned __anywarp_vortex_shfl_index(unsigned value, unsigned control);
void __anywarp_vortex_bar(unsigned barrier, unsigned warps);
unsigned long __anywarp_uniform(unsigned long value);
unsigned __anywarp_grid_size_x(), __anywarp_grid_size_y(), __anywarp_grid_size_z();

// Runs one thread on from its `state` until it ends or must wait, and returns its new state.
unsigned __anywarp_step(unsigned state, unsigned thread, unsigned blockX, unsigned blockY,
                        unsigned blockZ, char* shared, void* frame, unsigned votes);
// These describe the kernel, and are constants once it is linked.
unsigned __anywarp_plan_lanes(), __anywarp_plan_threads(), __anywarp_plan_frame_bytes();
unsigned __anywarp_plan_waits(), __anywarp_plan_is_solo(), __anywarp_plan_has_shared();
}

namespace anywarp::vortex {

// The low bits of a state, as anywarp/passes/resumable.py numbers them. The rest say where.
enum Wait : unsigned {
  kEnd,
  kStart,
  kBarrier,
  kCount,
  kSync,
  kBallot,
  kReadLane,
  kConverge,
  kYield
};
constexpr unsigned kWaitBits = 15;

// The start of a thread's frame. The operands are those of what it waits for.
struct Thread {
  unsigned state, result, operands[3];
};

inline bool mayWait(Wait kind) { return __anywarp_plan_waits() >> kind & 1; }
inline unsigned ballot(bool vote) { return __anywarp_vortex_vote_ballot(vote); }

// For what all lanes read from one address, which no other warp writes meanwhile.
template <class T>
T uniform(T value) {
  return __anywarp_uniform(value);
}

struct Core {
  explicit Core(const LaunchPrefix& launch)
      : record(reinterpret_cast<BlockRecord*>(launch.scratch + id * launch.scratchBytesOfCore)) {}

  template <class Run>
  void forEachBlock(Run run) {
    unsigned width = __anywarp_grid_size_x();
    ANYWARP_LOOP for (x = id, y = z = 0;; x += cores) {
      ANYWARP_LOOP for (; x >= width; x -= width) {
        if (++y < __anywarp_grid_size_y()) continue;
        if (y = 0; ++z == __anywarp_grid_size_z()) return;
      }
      run();
    }
  }

  Thread& thread(unsigned index) const {
    return *reinterpret_cast<Thread*>(reinterpret_cast<char*>(record + 1) +
                                      (unsigned long)index * __anywarp_plan_frame_bytes());
  }

  unsigned waves() const { return (threads + lanes - 1) / lanes; }
  bool exists(unsigned index) const { return threads % lanes == 0 || index < threads; }

  unsigned step(unsigned state, unsigned index, Thread* frame, unsigned votes) const {
    return __anywarp_step(state, index, x, y, z, shared, frame, votes);
  }

  void waitForWarps() const {
    if (!isSolo) __anywarp_vortex_bar(0, warps);
  }

  // Waits for the core's other warps, and sums a number from each.
  unsigned long tally(unsigned long own) {
    if (isSolo) return own;
    // A warp that hurries on to the next tally must not spoil this one.
    unsigned long *slots = record->tallies[turn ^= 1], total = 0;
    slots[warp] = own;
    waitForWarps();
    ANYWARP_LOOP for (unsigned long each = 0; each != warps; each++) total += slots[each];
    return uniform(total);
  }

  // Start-up code has left only the first warp of the first core running.
  const bool isSolo = __anywarp_plan_is_solo();
  const unsigned lanes = __anywarp_plan_lanes(), threads = __anywarp_plan_threads();
  const unsigned lane = __anywarp_vortex_register(0xCC0);
  const unsigned warp = isSolo ? 0 : __anywarp_vortex_register(0xCC1);
  const unsigned id = isSolo ? 0 : __anywarp_vortex_register(0xCC2);
  unsigned warps = isSolo ? 1 : __anywarp_vortex_register(0xFC1);
  const unsigned cores = isSolo ? 1 : __anywarp_vortex_register(0xFC2);
  char* const shared = reinterpret_cast<char*>(__anywarp_vortex_register(0xFC3));
  BlockRecord* const record;
  unsigned x, y, z, turn = 0;
};

}  // namespace anywarp::vortex
