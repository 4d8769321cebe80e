// Checks that a failed assertion spoils the device for every later call.
#undef NDEBUG
#include <cassert>
#include <cstdio>

__global__ void insist(int x) { assert(x == 1); }

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

int main() {
  void *memory;
  insist<<<1, 1>>>(1);
  SHOW(cudaDeviceSynchronize());
  insist<<<1, 1>>>(2);
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaMalloc(&memory, 4));
  SHOW(cudaGetLastError());
  SHOW(cudaStreamQuery(0));
  SHOW(cudaDeviceReset());
}
