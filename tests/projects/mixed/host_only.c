#include <cuda_runtime.h>
#include <stdio.h>

int main(void) {
  void* memory;
  unsigned word = 0;
  struct cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  cudaMalloc(&memory, sizeof word);
  cudaMemset(memory, 7, sizeof word);
  cudaMemcpy(&word, memory, sizeof word, cudaMemcpyDeviceToHost);
  printf("%08x %d\n", word, properties.warpSize);
  return cudaGetLastError();
}
