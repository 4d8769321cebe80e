// Code from before __syncwarp, which counts on a warp moving in step through volatile memory.
#include "device_check.h"

__device__ void sumLastWarp(volatile int* cells, int t) {
  for (int step = 32; step > 0; step /= 2) cells[t] += cells[t + step];
}

__global__ void sumInGlobalMemory(int* values) {
  int t = threadIdx.x, *cells = values + blockIdx.x * 128;
  cells[t] = t + blockIdx.x;
  __syncthreads();
  if (t < 64) cells[t] += cells[t + 64];
  __syncthreads();
  if (t < 32) sumLastWarp(cells, t);
  CHECK(t > 0 || cells[0] == 127 * 64 + 128 * blockIdx.x);
}

__global__ void scanWithGuards() {
  __shared__ volatile int cells[96];
  int t = threadIdx.x, lane = t % 32;
  cells[t] = lane + 1;
  for (int step = 1; step < 32; step *= 2)
    if (lane >= step) cells[t] = cells[t] + cells[t - step];
  CHECK(cells[t] == (lane + 1) * (lane + 2) / 2 && cells[t | 31] == 528);
}

// Lanes tag their increments, and retry until their own is the one that stayed.
__global__ void histogramWithoutAtomics() {
  __shared__ volatile unsigned bins[4];
  unsigned lane = threadIdx.x, bin = lane % 5 % 4, count;
  if (lane < 4) bins[lane] = 0;
  do {
    count = lane << 27 | ((bins[bin] & 0x7ffffff) + 1);
    bins[bin] = count;
  } while (bins[bin] != count);
  __syncthreads();
  CHECK((bins[0] & 0xff) == 13 && (bins[1] & 0xff) == 7 && (bins[3] & 0xff) == 6);
}

int main() {
  RUN(sumInGlobalMemory<<<3, 128>>>(zeroed<int>(384)));
  RUN(scanWithGuards<<<2, 96>>>());
  RUN(histogramWithoutAtomics<<<2, 32>>>());
  return finish();
}
