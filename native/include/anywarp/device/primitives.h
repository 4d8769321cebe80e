// The operations that stage 2 gives a meaning on each target. Bundles hold calls to them, so
// their names and types never change.
#pragma once

#include <anywarp/qualifiers.h>

extern "C" {
__device__ unsigned __anywarp_lane();
__device__ unsigned __anywarp_barrier_count(int predicate);
// A word that only this launch uses, and whose low 31 bits start as zero. It is null unless the
// launch is cooperative.
__device__ unsigned* __anywarp_grid_counter();
__device__ void __anywarp_fence_block();
__device__ void __anywarp_fence_device();
__device__ void __anywarp_fence_system();

__device__ unsigned __anywarp_active_mask();
__device__ void __anywarp_sync_warp(unsigned mask);
__device__ unsigned __anywarp_ballot(unsigned mask, int predicate);
__device__ unsigned __anywarp_match_any(unsigned mask, unsigned value);
__device__ unsigned __anywarp_shuffle_index(unsigned mask, unsigned value, int lane, int width);
__device__ unsigned __anywarp_shuffle_up(unsigned mask, unsigned value, int delta, int width);
__device__ unsigned __anywarp_shuffle_down(unsigned mask, unsigned value, int delta, int width);
__device__ unsigned __anywarp_shuffle_xor(unsigned mask, unsigned value, int bits, int width);

__device__ int __anywarp_is_shared(const void* pointer);
__device__ int __anywarp_is_private(const void* pointer);
__device__ unsigned long __anywarp_shared_address(const void* pointer);
__device__ void* __anywarp_shared_pointer(unsigned address);
__device__ unsigned long __anywarp_local_address(const void* pointer);
__device__ void* __anywarp_local_pointer(unsigned long address);
__device__ long long __anywarp_clock();
__device__ void __anywarp_sleep(unsigned nanoseconds);
[[noreturn]] __device__ void __anywarp_trap();
[[noreturn]] __device__ void __anywarp_assert_failed(const char* condition, const char* file,
                                                     unsigned line, const char* function);
}
