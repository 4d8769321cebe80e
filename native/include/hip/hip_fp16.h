// HIP's half precision is CUDA's, with a few more names.
#pragma once

#include <cuda_fp16.h>
#include <hip/hip_runtime.h>

#ifdef ANYWARP_DEVICE_COMPILER
ANYWARP_DEVICE __half unsafeAtomicAdd(__half* to, __half value) { return atomicAdd(to, value); }
ANYWARP_DEVICE __half2 unsafeAtomicAdd(__half2* to, __half2 value) { return atomicAdd(to, value); }

ANYWARP_DEVICE float amd_mixed_dot(__half2 a, __half2 b, float sum, bool saturate) {
  sum = fmaf(__high2float(a), __high2float(b), fmaf(__low2float(a), __low2float(b), sum));
  return saturate ? __saturatef(sum) : sum;
}
#endif
