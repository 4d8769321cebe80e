#include <cuda_pipeline.h>

#include "check.h"

__device__ int4 source[64];

__global__ void fill() { source[threadIdx.x] = make_int4(threadIdx.x, 1, 2, 3); }

__global__ void stages() {
  __shared__ int4 staged[64];
  __shared__ __mbarrier_t barrier;
  int t = threadIdx.x;
  if (t == 0) __mbarrier_init(&barrier, 64);
  __syncthreads();
  for (int zeros = 0; zeros <= 8; zeros += 4) {
    __pipeline_memcpy_async(&staged[t], &source[t], sizeof(int4), zeros);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    for (auto token = __mbarrier_arrive(&barrier); !__mbarrier_test_wait(&barrier, token);) {
    }
    int4 other = staged[63 - t];
    CHECK(other.x == 63 - t && other.z == (zeros < 8 ? 2 : 0) && other.w == (zeros ? 0 : 3));
    __syncthreads();
  }
  // The threads that stay must not wait for those that have dropped out.
  if (t >= 8) return (void)__mbarrier_arrive_and_drop(&barrier);
  for (bool parity : {true, false}) {
    __mbarrier_arrive(&barrier);
    while (!__mbarrier_test_wait_parity(&barrier, parity)) {
    }
  }
}

int main() {
  fill<<<1, 64>>>();
  stages<<<2, 64>>>();
  return finish();
}
