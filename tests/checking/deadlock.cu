#include "planted.h"

__global__ void signalsTooLate() {
  __shared__ volatile int ready;
  if (threadIdx.x == 0) ready = 0;
  __syncthreads();
  while (threadIdx.x < 32 && !ready) continue;  // FINDS deadlock: 32 threads held
  __syncthreads();                              // WITH
  if (threadIdx.x == 32) ready = 1;
}

int main() {
  signalsTooLate<<<1, 64>>>();
  cudaDeviceSynchronize();
}
