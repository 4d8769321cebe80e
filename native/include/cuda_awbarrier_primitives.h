// Barriers in shared memory, at which arriving and waiting are separate steps.
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

typedef uint64_t __mbarrier_t, __mbarrier_token_t;

#ifdef ANYWARP_DEVICE_COMPILER
extern "C" {
__device__ void __anywarp_mbarrier_init(__mbarrier_t* barrier, unsigned count);
__device__ __mbarrier_token_t __anywarp_mbarrier_arrive(__mbarrier_t*, unsigned count, int drops);
__device__ int __anywarp_mbarrier_test(__mbarrier_t* barrier, __mbarrier_token_t token);
}

ANYWARP_ANYWHERE uint32_t __mbarrier_maximum_count() { return (1 << 20) - 1; }
ANYWARP_DEVICE void __mbarrier_init(__mbarrier_t* barrier, uint32_t count) {
  __anywarp_mbarrier_init(barrier, count);
}
ANYWARP_DEVICE void __mbarrier_inval(__mbarrier_t*) {}
ANYWARP_DEVICE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t* barrier) {
  return __anywarp_mbarrier_arrive(barrier, 1, false);
}
ANYWARP_DEVICE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t* barrier) {
  return __anywarp_mbarrier_arrive(barrier, 1, true);
}
ANYWARP_DEVICE bool __mbarrier_test_wait(__mbarrier_t* barrier, __mbarrier_token_t token) {
  return __anywarp_mbarrier_test(barrier, token);
}
ANYWARP_DEVICE bool __mbarrier_test_wait_parity(__mbarrier_t* barrier, bool parity) {
  return __anywarp_mbarrier_test(barrier, (__mbarrier_token_t)parity << 63);
}
ANYWARP_DEVICE uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token) { return token; }

// Both may give up at once, as the time is only an upper limit.
ANYWARP_DEVICE bool __mbarrier_try_wait(__mbarrier_t* barrier, __mbarrier_token_t token, uint32_t) {
  return __mbarrier_test_wait(barrier, token);
}
ANYWARP_DEVICE bool __mbarrier_try_wait_parity(__mbarrier_t* barrier, bool parity, uint32_t) {
  return __mbarrier_test_wait_parity(barrier, parity);
}
#endif
