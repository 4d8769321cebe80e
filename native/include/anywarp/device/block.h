// A thread's place in the grid, barriers and fences. __syncthreads itself is built into Clang.
#pragma once

extern "C" {
extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
}
const __device__ int warpSize = 32;

#ifdef ANYWARP_SINGLE_PASS
#define __syncthreads __anywarp_barrier
#endif

ANYWARP_DEVICE int __syncthreads_count(int predicate) { return __anywarp_barrier_count(predicate); }
ANYWARP_DEVICE int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }
ANYWARP_DEVICE int __syncthreads_and(int predicate) { return !__syncthreads_or(!predicate); }

ANYWARP_DEVICE void __barrier_sync(unsigned /*barrier*/) { __syncthreads(); }
#ifndef ANYWARP_SINGLE_PASS
ANYWARP_DEVICE void __barrier_sync_count(unsigned barrier, unsigned threads) {
  asm volatile("barrier.sync %0, %1;" : : "r"(barrier), "r"(threads) : "memory");
}
#endif

ANYWARP_DEVICE void __threadfence_block() { __anywarp_fence_block(); }
ANYWARP_DEVICE void __threadfence() { __anywarp_fence_device(); }
ANYWARP_DEVICE void __threadfence_system() { __anywarp_fence_system(); }
