// A loop that all threads go round alike, inside control flow in which they differ.
#include "device_check.h"

__device__ __forceinline__ int sumOf(const int* values, int weight) {
  int sum = 0;
#pragma unroll 1
  for (int i = 0; i < 4; i++) sum += weight * values[i];
  return sum;
}

__global__ void inOneOrTwoRounds(const int* values, int* out) {
  int upper = threadIdx.x % 4, sum = 0;
#pragma unroll 1
  for (int step = 0; step <= (upper != 0); step++)
    sum += sumOf(values + 4 * step, step ? upper : 4 - upper);
  out[threadIdx.x] = sum;
}

__global__ void inOwnRounds(const int* values, int* out) {
  int sum = 0, step = 0;
  do sum += sumOf(values + 4 * step, 1);
  while (step++ < threadIdx.x % 2);
  if (threadIdx.x % 3) sum += sumOf(values, 100);
  out[threadIdx.x] = sum;
}

int main() {
  int *values = zeroed<int>(8), *out = zeroed<int>(17);
  values[1] = 1, values[6] = 10;
  inOneOrTwoRounds<<<1, 17>>>(values, out);
  OK(cudaDeviceSynchronize());
  for (int t = 0; t < 17; t++) EQ(out[t], 4 + 9 * (t % 4));
  inOwnRounds<<<1, 17>>>(values, out);
  OK(cudaDeviceSynchronize());
  for (int t = 0; t < 17; t++) EQ(out[t], 1 + 10 * (t % 2) + 100 * (t % 3 != 0));
  return finish();
}
