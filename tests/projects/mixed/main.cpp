#include <cuda_runtime.h>

#include <cstdio>

int launch(int* values, int count);

int main() {
  int* values;
  if (cudaMallocManaged(&values, 3 * sizeof *values)) return 1;
  int calls = launch(values, 3);
  std::printf("%d %d %d after %d\n", values[0], values[1], values[2], calls);
  return cudaGetLastError();
}
