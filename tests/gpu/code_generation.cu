// Kernels that a GPU's own tool chain gets wrong or cannot fit, unless stage 2 steps in.
#include "../runtime/check.h"

__global__ void lowHalf(int* out, double x) { *out = __double2loint(x + x); }

__host__ __device__ unsigned enterTwice(int t, int rounds) {
  unsigned sum = t;
  int i = 0;
  if (t % 3) goto middle;
top:
  if (t & 4) sum = sum * 31 + 3 % (t + 1);
middle:
  sum = sum * 7 + i;
  if (++i < 4 && rounds % 3) goto top;
  return sum;
}

__global__ void twoEntries(int* out, int rounds) {
  out[threadIdx.x] = enterTwice(threadIdx.x, rounds);
}

__host__ __device__ unsigned churn(unsigned seed, int rounds) {
  unsigned live[100], sum = 0;
#pragma unroll
  for (int i = 0; i < 100; i++) live[i] = seed * i;
  while (rounds--) {
#pragma unroll
    for (int i = 0; i < 100; i++) live[i] = live[i] * live[(i + 37) % 100] + 1;
  }
#pragma unroll
  for (int i = 0; i < 100; i++) sum += live[i];
  return sum;
}

__global__ void manyRegisters(int* out, int rounds) {
  out[threadIdx.x] = churn(threadIdx.x, rounds);
}

int main() {
  int* out;
  OK(cudaMallocManaged(&out, 1024 * sizeof(int)));
  lowHalf<<<1, 1>>>(out, 0x1.0000012345678p4);
  OK(cudaDeviceSynchronize());
  EQ(*out, 0x12345678);

  twoEntries<<<1, 64>>>(out, 5);
  OK(cudaDeviceSynchronize());
  for (int t = 0; t < 64; t++) EQ(out[t], int(enterTwice(t, 5)));

  // On a GPU a cooperative launch uses the general code, which was not compiled for so wide a
  // block.
  int rounds = 3;
  void* arguments[] = {&out, &rounds};
  OK(cudaLaunchCooperativeKernel(manyRegisters, 1, 1024, arguments));
  OK(cudaDeviceSynchronize());
  for (int t = 0; t < 1024; t++) EQ(out[t], int(churn(t, rounds)));
  return finish();
}
