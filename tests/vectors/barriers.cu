// Barriers that only some lanes of a vector reach, and atomics that lanes do together.
#include "../device_code/device_check.h"

// Threads that leave the loop write, exit, and so release the barrier for the others.
__global__ void relay(int* seen) {
  __shared__ int left[97];
  int t = threadIdx.x, own[3] = {t, 2 * t, 3 * t};
  for (int round = 0; round < t % 5; round++) {
    __syncthreads();
    own[round % 3] += left[t - t % 5 + round];
  }
  left[t] = seen[t] = own[0] + own[1] + own[2];
}

// The two halves wait at different barriers, which count as one.
__global__ void twoSides(int split) {
  __shared__ int cells[128];
  int t = threadIdx.x, votes;
  if (t < split) {
    cells[t] = 1;
    votes = __syncthreads_count(t & 1);
    CHECK(cells[127] == 2);
  } else {
    cells[t] = 2;
    votes = __syncthreads_count(1);
    CHECK(cells[0] == 1);
  }
  CHECK(votes == split / 2 + 128 - split);
}

__global__ void together(int* counters, int* tickets, float* sum) {
  __shared__ int local;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  local = 0;
  __syncthreads();
  if (i % 3) {
    tickets[atomicAdd(counters, 1)]++;
    atomicMax(counters + 1, -i - 5 + 1000);
    atomicMin(counters + 2, i - 7);
    atomicAdd(sum, 0.5f);
    atomicSub(&local, 2);
  }
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(counters + 3, local);
}

int main() {
  int *seen = zeroed<int>(97), expected[97];
  relay<<<1, 97>>>(seen);
  OK(cudaDeviceSynchronize());
  for (int t = 0; t < 97; t++) {
    expected[t] = 6 * t;
    for (int round = 0; round < t % 5; round++) expected[t] += expected[t - t % 5 + round];
    EQ(seen[t], expected[t]);
  }
  RUN(twoSides<<<2, 128>>>(37));
  int *counters = zeroed<int>(4), *tickets = zeroed<int>(6000);
  float* sum = zeroed<float>(1);
  together<<<90, 100>>>(counters, tickets, sum);
  OK(cudaDeviceSynchronize());
  EQ(counters[0], 6000);
  EQ(counters[1], 994);
  EQ(counters[2], -6);
  EQ(counters[3], -12000);
  EQ(int(*sum), 3000);
  for (int i = 0; i < 6000; i++) EQ(tickets[i], 1);
  return finish();
}
