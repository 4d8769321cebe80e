#include "scale.h"

static __device__ int own;

static __global__ void apply(int* values) { values[threadIdx.x] = scale(threadIdx.x) + own; }

int launch(int* values, int count) {
  int ten = 10, thousands = 20000;
  cudaMemcpyToSymbol(factor, &ten, sizeof ten);
  cudaMemcpyToSymbol(own, &thousands, sizeof thousands);
  apply<<<1, count>>>(values);
  cudaDeviceSynchronize();
  return calls;
}
