// Correct code that looks like a fault. It prints "ok".
#include <cuda_fp16.h>

#include "planted.h"

struct Padded {
  char tag;
  double value;
  int low : 4, high : 4;
};
__device__ int lock, total, arrived, ready, message, highest;
__device__ double mass;
__device__ char greeting[] = "ok";

__global__ void agree(int* flag, char* letters, Padded* records, __half* halves) {
  __shared__ int2 bounds;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  *flag = 1;
  bounds = make_int2(1, 2);
  __syncthreads();
  letters[i] = bounds.y;
  records[i].tag = 1, records[i].low = 2;
  records[i + 128] = records[i];
  atomicAdd(&halves[i % 3], __half(1));
}

__global__ void peek() {
  auto* word = (unsigned long long*)&mass;
  unsigned long long old = *word, assumed;
  do {
    assumed = old;
    old = atomicCAS(word, assumed, __double_as_longlong(1 + __longlong_as_double(assumed)));
  } while (old != assumed);
  if (int(threadIdx.x) > highest) atomicMax(&highest, threadIdx.x);
}

__global__ void locked() {
  while (atomicCAS(&lock, 0, 1)) continue;
  total += 1;
  atomicExch(&lock, 0);
}

__global__ void lastBlockSums(int* parts, int* out) {
  __shared__ bool isLast;
  parts[blockIdx.x * blockDim.x + threadIdx.x] = 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) isLast = atomicAdd(&arrived, 1) == gridDim.x - 1;
  __syncthreads();
  for (int block = 0; isLast && block < gridDim.x; block++)
    atomicAdd(out, parts[block * blockDim.x + 63 - threadIdx.x]);
}

// The flag travels through a shuffle, and so through private memory.
__global__ void handOver(int* out) {
  if (threadIdx.x == 32) {
    message = 5;
    __threadfence();
    *(volatile int*)&ready = 1;
  }
  if (threadIdx.x >= 32) return;
  while (!__shfl_sync(kAll, threadIdx.x ? 0 : *(volatile int*)&ready, 0)) continue;
  atomicAdd(out, message);
}

__global__ void leaveEarly(int* out, int n) {
  if (threadIdx.x >= n) {
    out[threadIdx.x] = 0;
    return;
  }
  out[threadIdx.x] = __popc(__match_any_sync(kAll, 1)) + __shfl_sync(kAll, 1, 0);
}

__global__ void oneBased(const int* before, int* registered) {
  int left[2] = {1, 2}, right[3] = {3, 4, 5};
  *registered = before[1] + (before[1] ? left : right)[1];
  printf("%s\n", greeting);
}

int main() {
  int *out = zeros(40), *parts, registered = 0;
  char* letters;
  Padded* records;
  __half* halves;
  cudaMalloc(&parts, 256 * sizeof(int));
  cudaMalloc(&letters, 128);
  cudaMalloc(&records, 256 * sizeof(Padded));
  cudaMalloc(&halves, 6);
  cudaMemset(halves, 0, 6);
  cudaHostRegister(&registered, sizeof registered, 0);
  agree<<<2, 64>>>(out + 34, letters, records, halves);
  peek<<<4, 64>>>();
  locked<<<4, 40>>>();
  lastBlockSums<<<4, 64>>>(parts, out + 32);
  handOver<<<1, 64>>>(out + 33);
  leaveEarly<<<1, 32>>>(out, 20);
  oneBased<<<1, 1>>>(parts - 1, &registered);
  cudaHostUnregister(&registered);
  bool isRight = out[0] == 21 && out[32] == 256 && out[33] == 160 && registered == 3;
  for (void* each : {out, parts, (int*)letters, (int*)records, (int*)halves}) cudaFree(each);
  return !isRight;
}
