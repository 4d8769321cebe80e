// Warp operations and barriers that threads reach by different paths.
#include "device_check.h"

__global__ void shufflesAcrossBranch() {
  int t = threadIdx.x, got;
  if (t & 1)
    got = __shfl_xor_sync(~0u, t * 3, 1) + 1000;
  else
    got = __shfl_xor_sync(~0u, t * 5, 1) * 2;
  CHECK(got == (t & 1 ? (t - 1) * 5 + 1000 : (t + 1) * 6));
}

__global__ void syncWarpAcrossBranch() {
  __shared__ int left[64], right[64];
  int t = threadIdx.x;
  if (t & 16) {
    left[t] = t;
    __syncwarp();
    CHECK(right[t ^ 16] == -(t ^ 16));
  } else {
    right[t] = -t;
    __syncwarp();
    CHECK(left[t ^ 16] == (t ^ 16));
  }
}

__device__ __noinline__ unsigned vote(bool yes) { return __ballot_sync(~0u, yes); }

__global__ void meetingsInCallsAndLoops() {
  int t = threadIdx.x, lane = t % 32;
  if (lane < 8)
    CHECK(vote(true) == 0x800000ff);
  else
    CHECK(vote(lane == 31) + 1 == 0x80000100);
  // Each lane shuffles twice, but in iterations of its own.
  int sum = 0;
  for (int i = 0; i < 6; i++)
    if (i == lane % 3 || i == 3 + lane % 2) sum += __shfl_sync(~0u, i, 5);
  CHECK(sum == 2 + 4);
}

__global__ void separateMasks() {
  int t = threadIdx.x, lane = t % 32, sum = lane;
  unsigned team = 0xffu << lane / 8 * 8;
  for (int round = 0; round <= lane / 8; round++)
    for (int step = 4; step > 0; step /= 2) sum += __shfl_xor_sync(team, sum, step);
  CHECK(sum == (lane / 8 * 64 + 28) << 3 * (lane / 8));
  unsigned peers = __match_any_sync(~0u, lane % 3);
  CHECK(peers == 0x49249249u << lane % 3 && __reduce_min_sync(peers, t) == t - lane + lane % 3);
}

// Threads leave after different numbers of barriers, and then count as arrived.
__global__ void barriersInDivergentLoop() {
  __shared__ int cells[100];
  int t = threadIdx.x;
  for (int i = 0; i <= t % 5; i++) {
    cells[t] = t + i;
    CHECK(__syncthreads_count(1) == 20 * (5 - i));
    CHECK(cells[t / 5 * 5 + 4] == t / 5 * 5 + 4 + i);
    __syncthreads();
  }
}

// Whole warps reach barriers that stand in different places.
__global__ void producerAndConsumer() {
  __shared__ int box[32];
  int lane = threadIdx.x % 32, sum = 0;
  if (threadIdx.x >= 32) {
    for (int i = 1; i <= 4; i++) {
      box[lane] = lane * i;
      __syncthreads();
      __syncthreads();
    }
  } else {
    for (int i = 0; i < 8; i++) {
      __syncthreads();
      if (i % 2 == 0) sum += box[31 - lane];
    }
    CHECK(sum == (31 - lane) * 10);
  }
}

__device__ int sumTree(int* cells, int count) {
  if (count == 1) return cells[0];
  if (threadIdx.x < count / 2) cells[threadIdx.x] += cells[threadIdx.x + count / 2];
  __syncthreads();
  int below = sumTree(cells, count / 2);
  __syncthreads();
  return below + 1;
}
__global__ void barriersInRecursion() {
  __shared__ int cells[128];
  cells[threadIdx.x] = threadIdx.x;
  __syncthreads();
  CHECK(sumTree(cells, blockDim.x) == 127 * 64 + 7);
}

// One atomic for all the lanes that want a slot.
__global__ void aggregatedAppend(int* count, int* list) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32, first;
  if (t % 3 == 0) return;
  unsigned active = __activemask();
  int leader = __ffs(active) - 1;
  if (lane == leader) first = atomicAdd(count, __popc(active));
  list[__shfl_sync(active, first, leader) + __popc(active & ((1u << lane) - 1))] = t;
}

int main() {
  RUN(shufflesAcrossBranch<<<2, 64>>>());
  RUN(syncWarpAcrossBranch<<<2, 64>>>());
  RUN(meetingsInCallsAndLoops<<<2, 64>>>());
  RUN(separateMasks<<<2, 96>>>());
  RUN(barriersInDivergentLoop<<<3, 100>>>());
  RUN(producerAndConsumer<<<3, 64>>>());
  RUN(barriersInRecursion<<<3, 128>>>());
  int *list = zeroed<int>(301), sum = 0;
  aggregatedAppend<<<3, 100>>>(list + 300, list);
  OK(cudaDeviceSynchronize());
  for (int i = 0; i < 300; i++) sum += list[i];
  EQ(list[300], 200);
  EQ(sum, 30000);
  return finish();
}
