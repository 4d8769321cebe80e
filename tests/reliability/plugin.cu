// Built twice, with the same names and different values of STEP.
__device__ int calls;
static __global__ void advance(int* value) { *value += STEP + 100 * calls++; }

extern "C" int* allocate() {
  int* value;
  cudaMallocManaged(&value, sizeof *value);
  return *value = 0, value;
}

extern "C" int advanced(int* value) {
  advance<<<1, 1>>>(value);
  return cudaDeviceSynchronize() || cudaGetLastError() ? -1 : *value;
}

extern "C" int release(int* value) { return cudaFree(value); }
