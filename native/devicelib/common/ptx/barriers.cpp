// Barriers for part of a block, which count arrivals in shared memory.
#include "library.h"
#include "primitives.h"

// Each counts threads in its low half, and completed phases in its high half.
[[clang::loader_uninitialized]] static __attribute__((address_space(3))) unsigned namedBarriers[16];

ANYWARP_LIBRARY void __anywarp_clear_named_barriers() {
  if ((__anywarp_thread_x() | __anywarp_thread_y() | __anywarp_thread_z()) == 0)
    for (int i = 0; i < 16; i++) ((unsigned*)namedBarriers)[i] = 0;
  __anywarp_barrier();
}

// A warp arrives as a whole, and counts as 32 threads.
ANYWARP_LIBRARY void __anywarp_named_barrier(unsigned number, unsigned threads, int waits) {
  unsigned* barrier = (unsigned*)namedBarriers + number % 16;
  __anywarp_sync_warp(~0u);
  if (unsigned(__builtin_ctz(__anywarp_ballot(~0u, 1))) == __anywarp_lane()) {
    __anywarp_fence_block();
    unsigned before = __atomic_load_n(barrier, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(
        barrier, &before, (before & 0xffff) + 32 < threads ? before + 32 : (before | 0xffff) + 1,
        false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
    while (waits && *(volatile unsigned*)barrier >> 16 == before >> 16) {
    }
    __anywarp_fence_block();
  }
  __anywarp_sync_warp(~0u);
}

// An mbarrier holds the pending arrivals in its low half, the expected ones above them, and the
// phase in its top bit. A token is the whole word as it was.
ANYWARP_LIBRARY void __anywarp_mbarrier_init(unsigned long* barrier, unsigned count) {
  *barrier = (unsigned long)count << 32 | count;
}

ANYWARP_LIBRARY unsigned long __anywarp_mbarrier_arrive(unsigned long* barrier, unsigned count,
                                                        int drops) {
  unsigned long taken = count | (unsigned long)(drops ? count : 0) << 32;
  __anywarp_fence_block();
  unsigned long before = __atomic_fetch_sub(barrier, taken, __ATOMIC_RELAXED);
  if (unsigned(before) == count)
    __atomic_fetch_add(barrier, 1ul << 63 | (before - taken) << 1 >> 33, __ATOMIC_RELAXED);
  return before;
}

ANYWARP_LIBRARY int __anywarp_mbarrier_test(const volatile unsigned long* barrier,
                                            unsigned long token) {
  int hasCompleted = (*barrier ^ token) >> 63;
  __anywarp_fence_block();
  return hasCompleted;
}
