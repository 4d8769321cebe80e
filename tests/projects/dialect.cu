#include "dialect.h"

#include <string>

template <class T>
T Pair<T>::sum() const { return a + b; }
template <class T>
T Pair<T>::difference() const { return a - b; }
template <class T>
__host__ __device__ T Pair<T>::product() const { return a * b; }

int declaredForDevice(int x) { return x + 1; }
__host__ __device__ int declaredPlain(int x) { return x + 2; }

template <class T>
__device__ T twice(T x) { return 0; }
template <>
int twice<int>(int x) { return 2 * x; }

struct Defaulted {
  __device__ Defaulted() = default;
  int value;
};

int onlyOnHost() { return 9; }
__host__ __device__ int neverRunsOnDevice() { return onlyOnHost(); }

template <class A, class B>
struct Constructed {
  __device__ Constructed() : value(-1) {}
  A value;
};

__global__ void spaces(int* out, Defaulted given) {
  Pair<int> pair{7, 3};
  out[0] = pair.sum(), out[1] = pair.difference(), out[2] = pair.product();
  out[3] = declaredForDevice(10), out[4] = declaredPlain(10), out[5] = twice(given.value);
}

__global__ void shared(int* out) {
  __shared__ __align__(64) Constructed<int, char> several[2][1 << 1], one;
  __device__ __shared__ int both;
  extern __shared__ int sized[2];
  several[threadIdx.x][1].value = 20 + threadIdx.x;
  if (threadIdx.x == 1) one.value = 22, both = 23, sized[1] = 24;
  __syncthreads();
  if (threadIdx.x) return;
  out[0] = several[1][1].value, out[1] = one.value, out[2] = both, out[3] = sized[1];
  out[4] = sizeof several, out[5] = (unsigned)several & 63;
}

__global__ void statements(int* out) {
  if (threadIdx.x == 0) return;
#pragma unroll
  out[0] = out > 0;
#pragma unroll -1
  for (int i = 1; i < 5; i++) out[i] = 30 + i;
  asm("{ .reg .u32 %own; mov.u32 %own, %laneid; add.u32 %0, %own, %1; }" : "=r"(out[5]) : "r"(40));
}

void show(int* out) {
  cudaDeviceSynchronize();
  for (int i = 0; i < 6; i++) printf("%d%c", out[i], i < 5 ? ' ' : '\n');
}

main(int count, char**) {
  int* out;
  cudaMallocManaged(&out, 6 * sizeof *out);
  Defaulted given;
  given.value = 8;
  spaces << < 1,
      1 >> >(out, given);
  show(out);
  LAUNCH(shared, out);
  show(out);
  LAUNCH(statements, out);
  show(out);
  int zeros[count + 3] = {0};
  printf("%d %d %s line %d\n", neverRunsOnDevice(), zeros[3], "k << <1, 1 >> > ()", __LINE__);
  return cudaGetLastError();
}
