#include "check.h"

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int area() const = 0;
};

struct Square : Shape {
  int side;
  __device__ explicit Square(int side) : side(side) {}
  __device__ int area() const override { return side * side; }
};

__device__ Shape* shapes[512];

__global__ void build() {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  shapes[i] = new Square(i);
}

__global__ void destroy() {
  int i = 511 - (blockIdx.x * blockDim.x + threadIdx.x);
  CHECK(shapes[i]->area() == i * i);
  delete shapes[i];
}

// Also shows that nothing before it has leaked.
__global__ void exhaust(int expected) {
  void* pieces[32];
  int count = 0;
  while (count < 32 && (pieces[count] = malloc(1 << 16))) count++;
  CHECK(count == expected);
  while (count) free(pieces[--count]);
}

int main() {
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 20);
  build<<<16, 32>>>();
  destroy<<<16, 32>>>();
  exhaust<<<1, 1>>>(16);
  exhaust<<<1, 1>>>(16);
  build<<<16, 32>>>();
  cudaDeviceReset();
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 20);
  exhaust<<<1, 1>>>(16);
  return finish();
}
