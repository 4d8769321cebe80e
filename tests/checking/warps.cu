#include "planted.h"

__global__ void heldAtBarrier(int* out) {
  int value = threadIdx.x;
  if (threadIdx.x < 16) value = __shfl_sync(kAll, value, 0);  // FINDS warp-mask: lane 16 is held
  __syncthreads();                                            // WITH
  out[threadIdx.x] = value;
}

__global__ void skipped(int* out) {
  int votes = 0;
  if (threadIdx.x < 16) votes = __ballot_sync(kAll, 1);  // FINDS warp-mask: skips this warp
  out[threadIdx.x] = votes;
}

__global__ void readsExited(int* out, int n) {
  if (threadIdx.x >= n) return;
  out[threadIdx.x] = __shfl_down_sync(kAll, 1, 16);  // FINDS warp-mask: lane 20 has exited
}

__global__ void unnamed(int* out) {
  out[threadIdx.x] = __any_sync(0xffff, 1);  // FINDS warp-mask: leaves out the calling lane
}

int main() {
  int* out = zeros(32);
  heldAtBarrier<<<1, 32>>>(out);
  skipped<<<1, 32>>>(out);
  readsExited<<<1, 32>>>(out, 20);
  unnamed<<<1, 32>>>(out);
  cudaFree(out);
}
