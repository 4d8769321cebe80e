// The primitives that this folder is written over.
#pragma once

extern "C" {
unsigned __anywarp_thread_x(), __anywarp_thread_y(), __anywarp_thread_z(), __anywarp_lane();
void __anywarp_barrier(), __anywarp_sync_warp(unsigned mask), __anywarp_fence_block();
unsigned __anywarp_ballot(unsigned mask, int predicate);
unsigned __anywarp_read_lane(unsigned mask, unsigned value, unsigned lane);
void* __anywarp_shared_pointer(unsigned address);
}
