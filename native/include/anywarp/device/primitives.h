// The operations that stage 2 gives a meaning on each target. Bundles hold calls to them, so
// their names and types never change.
#pragma once

#if defined(__CUDA__) && !defined(ANYWARP_SINGLE_PASS)
#define ANYWARP_PRIMITIVE __attribute__((device))
#else
#define ANYWARP_PRIMITIVE
#endif

extern "C" {
ANYWARP_PRIMITIVE unsigned __anywarp_lane();
ANYWARP_PRIMITIVE unsigned __anywarp_barrier_count(int predicate);
// A word that only this launch uses, and whose low 31 bits start as zero. It is null unless the
// launch is cooperative.
ANYWARP_PRIMITIVE unsigned* __anywarp_grid_counter();
ANYWARP_PRIMITIVE void __anywarp_fence_block();
ANYWARP_PRIMITIVE void __anywarp_fence_device();
ANYWARP_PRIMITIVE void __anywarp_fence_system();

ANYWARP_PRIMITIVE unsigned __anywarp_active_mask();
ANYWARP_PRIMITIVE void __anywarp_sync_warp(unsigned mask);
ANYWARP_PRIMITIVE unsigned __anywarp_ballot(unsigned mask, int predicate);
ANYWARP_PRIMITIVE unsigned __anywarp_match_any(unsigned mask, unsigned value);
ANYWARP_PRIMITIVE unsigned __anywarp_shuffle_index(unsigned mask, unsigned value, int lane, int width);
ANYWARP_PRIMITIVE unsigned __anywarp_shuffle_up(unsigned mask, unsigned value, int delta, int width);
ANYWARP_PRIMITIVE unsigned __anywarp_shuffle_down(unsigned mask, unsigned value, int delta, int width);
ANYWARP_PRIMITIVE unsigned __anywarp_shuffle_xor(unsigned mask, unsigned value, int bits, int width);

ANYWARP_PRIMITIVE int __anywarp_is_shared(const void* pointer);
ANYWARP_PRIMITIVE int __anywarp_is_private(const void* pointer);
ANYWARP_PRIMITIVE unsigned long __anywarp_shared_address(const void* pointer);
ANYWARP_PRIMITIVE void* __anywarp_shared_pointer(unsigned address);
ANYWARP_PRIMITIVE unsigned long __anywarp_local_address(const void* pointer);
ANYWARP_PRIMITIVE void* __anywarp_local_pointer(unsigned long address);
ANYWARP_PRIMITIVE long long __anywarp_clock();
ANYWARP_PRIMITIVE void __anywarp_sleep(unsigned nanoseconds);
[[noreturn]] ANYWARP_PRIMITIVE void __anywarp_trap();
[[noreturn]] ANYWARP_PRIMITIVE void __anywarp_assert_failed(const char* condition, const char* file,
                                                     unsigned line, const char* function);
}
#undef ANYWARP_PRIMITIVE
