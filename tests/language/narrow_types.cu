// half and bfloat16 as C++ types: in memory, across lanes, in atomics and through loops.
#include <cuda_bf16.h>
#include <hip/hip_bfloat16.h>

#include "check.h"

static_assert(std::is_trivial<half>::value && std::is_trivial<nv_bfloat162>::value, "");
static_assert(sizeof(half2) == 4 && alignof(half2) == 4 && alignof(half) == 2, "");

template <class One, class Two>
__global__ void exercise(One* total, Two* totals, One two, int turns) {
  __shared__ One staged[64];
  __shared__ Two sum;
  int lane = threadIdx.x % 32;
  One mine = lane;
  staged[threadIdx.x] = mine;
  if (threadIdx.x == 0) sum = Two(0, 0);
  __syncthreads();
  CHECK(int(staged[threadIdx.x ^ 1]) == (lane ^ 1));
  CHECK(__shfl_xor_sync(~0u, mine, 3) == One(lane ^ 3));
  Two below = __shfl_up_sync(~0u, Two(mine, -mine), 1);
  CHECK(__low2float(below) == max(lane - 1, 0) && below.y == -below.x);

  Two running(1, 0);
  for (int turn = 0; turn < turns + lane % 2; turn++) running = running * Two(two, 1) + Two(0, two);
  CHECK(running == (lane % 2 ? Two(16, 8) : Two(8, 6)));
  CHECK(hexp2(two) == One(4) && h2log2(running).x == One(3 + lane % 2));
  CHECK(__hcmadd(Two(3, 4), Two(1, two), Two(1, 1)) == Two(-4, 11));

  atomicAdd(total + lane % 2, One(1));
  atomicAdd(&sum, Two(1, two));
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(totals, sum);
}

template <class One, class Two>
void run() {
  Two* memory;
  cudaMallocManaged(&memory, 2 * sizeof(Two));
  memory[0] = memory[1] = Two(0, 0);
  exercise<<<2, 64>>>(&memory[0].x, memory + 1, One(2), 3);
  cudaDeviceSynchronize();
  if (memory[0] != Two(64, 64) || memory[1] != Two(128, 256)) puts("wrong totals");
}

__global__ void mixtures(float third) {
  CHECK(float(half(nv_bfloat16(third))) == 0.333984375f);
  CHECK(float(nv_bfloat16(half(third))) == 0.333984375f);
  hip_bfloat16 rounded(third), cut(third, hip_bfloat16::truncate);
  CHECK(rounded == 0.333984375f && cut == 0.33203125f && rounded - cut == 0x1p-9f && cut < rounded);
  volatile half shaky;
  shaky = __half_raw{0x3c00};
  CHECK(__half_raw(shaky).x == 0x3c00);
  CHECK(__hisinf(-CUDART_INF_FP16) == -1 && __hisnan(CUDART_NAN_BF16) && !half(-0.0));
}

int main() {
  run<half, half2>();
  run<nv_bfloat16, nv_bfloat162>();
  mixtures<<<1, 1>>>(1.0f / 3);
  return finish();
}
