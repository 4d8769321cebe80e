// The primitives on an AMD GPU. A wave of 64 lanes holds two warps, and each sees only its half.
#include "library.h"

// This file is compiled for the generic target, so it reaches AMD's intrinsics by name.
#define ANYWARP_INTRINSIC(name) asm("llvm.amdgcn." name)
using ConstantBytes = const __attribute__((address_space(4))) char*;

ConstantBytes hiddenArguments() ANYWARP_INTRINSIC("implicitarg.ptr");
unsigned countLowLanes(unsigned mask, unsigned plus) ANYWARP_INTRINSIC("mbcnt.lo");
unsigned countHighLanes(unsigned mask, unsigned plus) ANYWARP_INTRINSIC("mbcnt.hi");
unsigned waveSize() ANYWARP_INTRINSIC("wavefrontsize");
unsigned long waveBallot(bool vote) ANYWARP_INTRINSIC("ballot.i64");
unsigned permute(unsigned laneTimesFour, unsigned value) ANYWARP_INTRINSIC("ds.bpermute");
bool isShared(const void* pointer) ANYWARP_INTRINSIC("is.shared");
bool isPrivate(const void* pointer) ANYWARP_INTRINSIC("is.private");
void blockBarrier() ANYWARP_INTRINSIC("s.barrier");
void waveBarrier() ANYWARP_INTRINSIC("wave.barrier");
void sleepTicks(unsigned sixtyFours) ANYWARP_INTRINSIC("s.sleep");
[[noreturn]] void endWave() ANYWARP_INTRINSIC("endpgm");
long long steadyTicks() asm("llvm.readsteadycounter");
long long cycles() asm("llvm.readcyclecounter");

// Code object version 5 starts its hidden arguments with the grid's size, and then the block's.
#define ANYWARP_AXIS(axis, index)                                                               \
  unsigned thread_##axis() ANYWARP_INTRINSIC("workitem.id." #axis);                             \
  unsigned block_##axis() ANYWARP_INTRINSIC("workgroup.id." #axis);                             \
  ANYWARP_LIBRARY unsigned __anywarp_thread_##axis() { return thread_##axis(); }                \
  ANYWARP_LIBRARY unsigned __anywarp_block_##axis() { return block_##axis(); }                  \
  ANYWARP_LIBRARY unsigned __anywarp_grid_size_##axis() {                                       \
    return ((const __attribute__((address_space(4))) unsigned*)hiddenArguments())[index];       \
  }                                                                                             \
  ANYWARP_LIBRARY unsigned __anywarp_block_size_##axis() {                                      \
    return (                                                                                    \
        (const __attribute__((address_space(4))) unsigned short*)hiddenArguments())[6 + index]; \
  }
ANYWARP_AXIS(x, 0)
ANYWARP_AXIS(y, 1)
ANYWARP_AXIS(z, 2)

// The wave's lane at which this thread's warp starts.
static unsigned firstLane() {
  return waveSize() == 32 ? 0 : countHighLanes(~0u, countLowLanes(~0u, 0)) & 32;
}

ANYWARP_LIBRARY unsigned __anywarp_lane() {
  unsigned low = countLowLanes(~0u, 0);
  return (waveSize() == 32 ? low : countHighLanes(~0u, low)) & 31;
}

ANYWARP_LIBRARY unsigned __anywarp_ballot(unsigned mask, int vote) {
  return unsigned(waveBallot(vote) >> firstLane()) & mask;
}

ANYWARP_LIBRARY unsigned __anywarp_active_mask() { return __anywarp_ballot(~0u, 1); }

ANYWARP_LIBRARY unsigned __anywarp_read_lane(unsigned, unsigned value, unsigned lane) {
  return permute(4 * (firstLane() | (lane & 31)), value);
}

// Stage 2 has put fences around both.
ANYWARP_LIBRARY void __anywarp_sync_warp(unsigned) { waveBarrier(); }
ANYWARP_LIBRARY void __anywarp_barrier() { blockBarrier(); }

ANYWARP_LIBRARY int __anywarp_is_shared(const void* pointer) { return isShared(pointer); }
ANYWARP_LIBRARY int __anywarp_is_private(const void* pointer) { return isPrivate(pointer); }
ANYWARP_LIBRARY long long __anywarp_clock() { return cycles(); }
// The steady counter runs at 100 MHz.
ANYWARP_LIBRARY long long __anywarp_nanoseconds() { return 10 * steadyTicks(); }
ANYWARP_LIBRARY unsigned __anywarp_dynamic_shared_bytes() {
  return *(const __attribute__((address_space(4))) unsigned*)(hiddenArguments() + 120);
}
ANYWARP_LIBRARY void __anywarp_sleep(unsigned) { sleepTicks(1); }
ANYWARP_LIBRARY void __anywarp_end_wave() { endWave(); }
