#include <cuda_runtime.h>

#include <cstdio>

void show(const char* name, const float* onDevice) {
  float values[48];
  cudaError_t error = cudaMemcpy(values, onDevice, sizeof values, cudaMemcpyDeviceToHost);
  printf("%s (%s):", name, cudaGetErrorString(error));
  for (float value : values) printf(" %.1f", value);
  printf("\n");
}
