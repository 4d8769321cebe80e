// Reverses an array through shared memory, and has a bug. docs/checking.md finds it.
#include <cstdio>

constexpr int kCount = 64;

__global__ void reverse(int* data) {
  __shared__ int tile[kCount];
  int i = threadIdx.x;
  tile[i] = data[i];
  data[i] = tile[kCount - 1 - i];
}

int main() {
  int* data;
  cudaMallocManaged(&data, kCount * sizeof(int));
  for (int i = 0; i < kCount; i++) data[i] = i;
  reverse<<<1, kCount>>>(data);
  cudaDeviceSynchronize();
  printf("%d ... %d\n", data[0], data[kCount - 1]);
  cudaFree(data);
}
