#include <cstdio>

__device__ int bias = 1000;

__device__ int twice(int value) {
  int doubled = 2 * value;
  return doubled;  // IN CALLEE
}

__global__ void mirror(int* out, float scale) {
  __shared__ int tile[64];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = i;
  __syncthreads();
  int opposite = tile[63 - threadIdx.x];
  out[i] = twice(opposite) + bias;  // IN KERNEL
}

int main() {
  int* out;
  cudaMallocManaged(&out, 192 * sizeof(int));
  mirror<<<3, 64>>>(out, 1.5f);
  cudaDeviceSynchronize();
  printf("result %d\n", out[69]);
}
