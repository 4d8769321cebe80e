#include <cooperative_groups.h>

#include "planted.h"

__global__ void inShared(int* out) {
  __shared__ int early[64], late[64], same[64], count, winner;
  __shared__ char letters[64];
  int i = threadIdx.x;
  early[i] = late[i] = same[i] = letters[i] = 1;
  if (i == 0) count = 0;
  __syncthreads();
  early[i] = i;                   // WITH
  out[i] = early[63 - i];         // FINDS shared-race: the shared variable early

  out[i] = late[(i + 32) % 64];   // WITH
  late[i] = 1;                    // FINDS shared-race: in shared memory

  winner = i;                     // FINDS shared-race: not ordered with the write

  letters[i] = 2;                 // WITH
  out[i] = letters[i ^ 1];        // FINDS shared-race: 1 byte

  atomicAdd(&count, 1);           // WITH
  if (i == 63) out[i] = count;    // FINDS shared-race: atomic update

  same[i] = 2;                    // WITH
  __syncwarp();
  out[i] = same[i ^ 1];
  out[i] = same[i ^ 32];          // FINDS shared-race: the shared variable same
}

__global__ void inHalfWarps(int* out) {
  __shared__ int tile[32], seen;
  int i = threadIdx.x;
  unsigned half = i < 16 ? 0xffff : 0xffff0000;
  tile[i] = i;  // WITH
  __syncwarp(half);
  out[i] = tile[i ^ 1];
  out[i] = tile[i ^ 16];  // FINDS shared-race: tile

  if (i == 0) seen = 0;
  __syncwarp();
  if (i == 0 || i == 20) out[i] = seen;  // WITH
  __syncwarp(half);
  if (i == 0) seen = 1;  // FINDS shared-race: thread [20,0,0]
}

__global__ void inLockStep(int* out) {
  __shared__ volatile int sums[64], across[64];
  int i = threadIdx.x;
  sums[i] = across[i] = 1;
  __syncthreads();
  if (i < 16) sums[i] = sums[i] + sums[i + 1];  // FINDS lock-step: relies on a warp's lock-step

  across[i] = 2;            // WITH
  out[i] = across[i ^ 32];  // FINDS shared-race: volatile
}

__global__ void inGlobal(int* total, int* cells, int* copies, double* wide) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  *total += 1;  // FINDS global-race: in global memory

  if (threadIdx.x == 0) cells[blockIdx.x] = 1;  // WITH
  __syncthreads();
  copies[i] = cells[1 - blockIdx.x];  // FINDS global-race: block [1,0,0]

  if (threadIdx.x == 0) *wide = blockIdx.x + 1;  // FINDS global-race: write of 8 bytes
}

__global__ void besideAtomics(int* counter, int* data, int* out) {
  if (blockIdx.x == 0) *data = 1;  // WITH
  int ticket = atomicAdd(counter, 1);
  if (ticket == 1) *out = blockIdx.x;
  if (blockIdx.x == 1) out[1] = *data;  // FINDS global-race: managed
}

__global__ void afterGridBarrier(int* cells, int* out) {
  auto grid = cooperative_groups::this_grid();
  cells[blockIdx.x] = 1;
  grid.sync();
  out[blockIdx.x] = cells[1 - blockIdx.x];  // WITH
  cells[blockIdx.x] = 2;                    // FINDS global-race: block [1,0,0]
  grid.sync();
}

int main() {
  int *out = zeros(128), *cells = zeros(8);
  inShared<<<1, 64>>>(out);
  inHalfWarps<<<1, 32>>>(out);
  inLockStep<<<1, 64>>>(out);
  inGlobal<<<2, 32>>>(cells + 2, cells, out, (double*)(cells + 4));
  besideAtomics<<<2, 1>>>(cells + 6, cells + 7, out);
  void* arguments[] = {&cells, &out};
  cudaLaunchCooperativeKernel((void*)afterGridBarrier, 2, 1, arguments);
  cudaFree(out);
  cudaFree(cells);
}
