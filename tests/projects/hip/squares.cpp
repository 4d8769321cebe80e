#include <hip/hip_runtime.h>

#include <cstdio>

__global__ void square(int* values) { values[hipThreadIdx_x] = hipThreadIdx_x * hipThreadIdx_x; }

int main() {
  int* values;
  if (hipMallocManaged(&values, 4 * sizeof *values)) return 1;
  hipLaunchKernelGGL(square, 1, 4, 0, 0, values);
  if (hipDeviceSynchronize()) return 1;
  std::printf("%d %d\n", values[2], values[3]);
}
