// The primitives as PTX instructions. They are linked last, once the shared passes have run.
#include "library.h"

extern "C" {
// The driver provides these. The first two lose their prefix once LLVM has optimised.
void* anywarp_driver_malloc(unsigned long bytes);
void anywarp_driver_free(void* pointer);
int vprintf(const char* format, const char* arguments);
void __assertfail(const char* condition, const char* file, unsigned line, const char* function,
                  unsigned long characterBytes);
}

#define ANYWARP_AXES(name, special)                                                                \
  ANYWARP_LIBRARY unsigned __anywarp_##name##_x() { return __nvvm_read_ptx_sreg_##special##_x(); } \
  ANYWARP_LIBRARY unsigned __anywarp_##name##_y() { return __nvvm_read_ptx_sreg_##special##_y(); } \
  ANYWARP_LIBRARY unsigned __anywarp_##name##_z() { return __nvvm_read_ptx_sreg_##special##_z(); }
ANYWARP_AXES(thread, tid)
ANYWARP_AXES(block, ctaid)
ANYWARP_AXES(block_size, ntid)
ANYWARP_AXES(grid_size, nctaid)

ANYWARP_LIBRARY unsigned __anywarp_lane() { return __nvvm_read_ptx_sreg_laneid(); }

ANYWARP_LIBRARY int __anywarp_is_shared(const void* at) { return __nvvm_isspacep_shared(at); }
ANYWARP_LIBRARY int __anywarp_is_private(const void* at) { return __nvvm_isspacep_local(at); }

ANYWARP_LIBRARY void __anywarp_barrier() { __syncthreads(); }
ANYWARP_LIBRARY unsigned __anywarp_barrier_count(int vote) { return __nvvm_bar0_popc(vote); }
ANYWARP_LIBRARY void __anywarp_fence_block() { __nvvm_membar_cta(); }
ANYWARP_LIBRARY void __anywarp_fence_device() { __nvvm_membar_gl(); }
ANYWARP_LIBRARY void __anywarp_fence_system() { __nvvm_membar_sys(); }

ANYWARP_LIBRARY unsigned __anywarp_active_mask() { return __nvvm_activemask(); }
ANYWARP_LIBRARY void __anywarp_sync_warp(unsigned mask) { __nvvm_bar_warp_sync(mask); }

ANYWARP_LIBRARY unsigned __anywarp_ballot(unsigned mask, int vote) {
  return __nvvm_vote_ballot_sync(mask, vote);
}

ANYWARP_LIBRARY unsigned __anywarp_match_any(unsigned mask, unsigned value) {
  return __nvvm_match_any_sync_i32(mask, value);
}

// shfl takes the segment's mask in its second byte, and the lane at which it ends in the first.
#define ANYWARP_SHUFFLE(name, mode, end)                                                        \
  ANYWARP_LIBRARY unsigned __anywarp_shuffle_##name(unsigned mask, unsigned value, int operand, \
                                                    int width) {                                \
    return __nvvm_shfl_sync_##mode##_i32(mask, value, operand, (32 - width) << 8 | end);        \
  }
ANYWARP_SHUFFLE(index, idx, 31)
ANYWARP_SHUFFLE(up, up, 0)
ANYWARP_SHUFFLE(down, down, 31)
ANYWARP_SHUFFLE(xor, bfly, 31)

ANYWARP_LIBRARY unsigned __anywarp_read_lane(unsigned mask, unsigned value, unsigned lane) {
  return __anywarp_shuffle_index(mask, value, lane, 32);
}

ANYWARP_LIBRARY long long __anywarp_clock() { return __nvvm_read_ptx_sreg_clock64(); }
ANYWARP_LIBRARY long long __anywarp_nanoseconds() {
  long long time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}
ANYWARP_LIBRARY unsigned __anywarp_multiprocessor() { return __nvvm_read_ptx_sreg_smid(); }
ANYWARP_LIBRARY unsigned __anywarp_multiprocessors() { return __nvvm_read_ptx_sreg_nsmid(); }
ANYWARP_LIBRARY unsigned __anywarp_dynamic_shared_bytes() {
  unsigned bytes;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
  return bytes;
}
ANYWARP_LIBRARY void __anywarp_sleep(unsigned time) {
  asm volatile("nanosleep.u32 %0;" : : "r"(time));
}

ANYWARP_LIBRARY int __anywarp_printf(const char* format, const char* arguments) {
  return vprintf(format, arguments);
}

ANYWARP_LIBRARY void __anywarp_trap() { __builtin_trap(); }
ANYWARP_LIBRARY void __anywarp_bad_call() { __builtin_trap(); }

ANYWARP_LIBRARY void __anywarp_assert_failed(const char* condition, const char* file, unsigned line,
                                             const char* function) {
  __assertfail(condition, file, line, function, 1);
}

ANYWARP_LIBRARY void* __anywarp_malloc(unsigned long bytes) { return anywarp_driver_malloc(bytes); }
ANYWARP_LIBRARY void __anywarp_free(void* pointer) { anywarp_driver_free(pointer); }
