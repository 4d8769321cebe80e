#include "planted.h"

__device__ int lock;

__global__ void neverUnlocks() {
  while (atomicCAS(&lock, 0, 1)) continue;  // FINDS deadlock: 1 thread held
}

int main() {
  neverUnlocks<<<2, 1>>>();
  cudaDeviceSynchronize();
}
