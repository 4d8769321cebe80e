// Threads that wait for one another, in a warp, a block or the grid. A fault here is a hang.
#include <initializer_list>

#include "device_check.h"

__global__ void lockInWarp(int* lock, volatile int* count) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *count = *count + 1;
  __threadfence();
  atomicExch(lock, 0);
}

// The form for GPUs whose lanes could not wait for each other, and a ticket lock in shared memory.
__global__ void sharedLocks() {
  __shared__ int lock, tickets;
  __shared__ volatile int serving, count;
  if (threadIdx.x == 0) lock = tickets = 0, serving = 0, count = 0;
  __syncthreads();
  for (bool done = false; !done;)
    if (atomicExch(&lock, 1) == 0) {
      count = count + 1;
      done = true;
      __threadfence_block();
      atomicExch(&lock, 0);
    }
  __syncthreads();
  int ticket = atomicAdd(&tickets, 1);
  while (serving != ticket) {
  }
  CHECK(count == blockDim.x + ticket);
  count = count + 1;
  __threadfence_block();
  serving = ticket + 1;
}

// Each thread waits for the one after it.
__global__ void relayBackwards() {
  __shared__ volatile int baton[97];
  int t = threadIdx.x;
  baton[t] = 0, baton[96] = 1;
  __syncthreads();
  while (baton[t + 1] == 0) {
  }
  baton[t] = baton[t + 1] + 1;
  CHECK(baton[t] == 97 - t);
}

__global__ void chainOfBlocks(volatile int* sums) {
  __shared__ int before;
  if (threadIdx.x == 0) {
    while (blockIdx.x > 0 && sums[blockIdx.x - 1] == 0) __nanosleep(20);
    before = blockIdx.x > 0 ? sums[blockIdx.x - 1] : 0;
    sums[blockIdx.x] = before + blockDim.x;
  }
  __syncthreads();
  CHECK(before == blockIdx.x * blockDim.x);
}

// Grids that a GPU holds all at once, so that programs write their own barrier across them.
enum Style { kOneThreadPolls, kAllPoll, kVoteAtBarrier, kFlagInShared, kWarpVotes, kInCall };
__device__ __noinline__ int readFresh(int* counter) { return *(volatile int*)counter; }

template <Style style>
__global__ void gridBarrier(int* arrived, volatile int* slots) {
  __shared__ int seen;
  for (int round = 1; round <= 2; round++) {
    int goal = round * gridDim.x;
    if (threadIdx.x == 0) {
      slots[goal + blockIdx.x] = round;
      __threadfence();
      atomicAdd(arrived, 1);
    }
    if (style == kOneThreadPolls && threadIdx.x == 0)
      while (atomicAdd(arrived, 0) < goal) {
      }
    while (style == kAllPoll && *(volatile int*)arrived < goal) {
    }
    while (style == kVoteAtBarrier && __syncthreads_or(*(volatile int*)arrived < goal)) {
    }
    while (style == kWarpVotes && __any_sync(~0u, *(volatile int*)arrived < goal)) {
    }
    while (style == kInCall && readFresh(arrived) < goal) {
    }
    if (style == kFlagInShared) do {
        __syncthreads();
        if (threadIdx.x == 0) seen = *(volatile int*)arrived;
        __syncthreads();
      } while (seen < goal);
    __syncthreads();
    CHECK(slots[goal + threadIdx.x % gridDim.x] == round);
  }
}

template <Style... styles>
void crossGridBarriers(int blocks) {
  for (auto kernel : {gridBarrier<styles>...})
    RUN(kernel<<<blocks, 64>>>(zeroed<int>(1), zeroed<int>(3 * blocks)));
}

// The lock is one word of a node that the whole warp rewrites, and an earlier lane releases it.
__global__ void lockHeldByWarp(unsigned* node) {
  int lane = threadIdx.x % 32, isTaken = 1;
  while (isTaken) isTaken = __shfl_sync(~0u, lane ? 0 : atomicOr(node + 31, 1) & 1, 0);
  __threadfence();
  node[lane] = node[lane] + 2;
  __threadfence();
  if (lane == 0) atomicAnd(node + 31, ~1u);
}

int main() {
  unsigned* node = zeroed<unsigned>(32);
  lockHeldByWarp<<<2, 96>>>(node);
  OK(cudaDeviceSynchronize());
  EQ(node[7], 12);
  EQ(node[31], 12);
  int* cells = zeroed<int>(2);
  lockInWarp<<<4, 70>>>(cells, cells + 1);
  OK(cudaDeviceSynchronize());
  EQ(cells[1], 280);
  RUN(sharedLocks<<<2, 80>>>());
  RUN(relayBackwards<<<2, 96>>>());
  RUN(chainOfBlocks<<<200, 40>>>(zeroed<int>(200)));
  int cores;
  OK(cudaDeviceGetAttribute(&cores, cudaDevAttrMultiProcessorCount, 0));
  crossGridBarriers<kOneThreadPolls, kAllPoll, kVoteAtBarrier, kFlagInShared, kWarpVotes, kInCall>(
      cores + 3);
  return finish();
}
