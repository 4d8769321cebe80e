// Asynchronous copies to shared memory. Each is made at once, which leaves nothing to wait for.
#pragma once

#include <cuda_awbarrier_primitives.h>

#ifdef ANYWARP_DEVICE_COMPILER
extern "C" __device__ void __anywarp_copy_and_pad(void* to, const void* from, unsigned bytes,
                                                  unsigned present);

ANYWARP_DEVICE void __pipeline_memcpy_async(void* to, const void* from, size_t bytes,
                                            size_t zeros = 0) {
  __anywarp_copy_and_pad(to, from, bytes, bytes - zeros);
}
ANYWARP_DEVICE void __pipeline_commit() {}
ANYWARP_DEVICE void __pipeline_wait_prior(size_t) {}
ANYWARP_DEVICE void __pipeline_arrive_on(__mbarrier_t*) {}
#endif
