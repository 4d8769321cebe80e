// flags: -rdc=true
#include <memory>

#include "check.h"

__device__ int count;

// Far deeper than the host's stack would allow, if each launch took a frame.
__global__ void countDown(int left) {
  count++;
  if (left) countDown<<<1, 1, 0, cudaStreamTailLaunch>>>(left - 1);
}

static __global__ void increment() { atomicAdd(&count, 1); }

struct Empty {};

template <class Function>
__global__ void apply(Empty, char scale, Function function) {
  function(scale * threadIdx.x);
}

__host__ __device__ void launchTwice(void (*kernel)()) {
  kernel<<<1, 1>>>();
  kernel<<<1, 1>>>();
}

__global__ void expect(int wanted) {
  CHECK(count == wanted);
  count = 0;
}

__global__ void launchInEveryWay(int step) {
  launchTwice(increment);
  apply<<<1, 3>>>(Empty(), 10, [=](int x) { atomicAdd(&count, x + step); });
  CHECK(cudaGetLastError() == cudaSuccess);
}

__global__ void errorsBelongToOneThread() {
  increment<<<threadIdx.x % 2, 1>>>();
  __syncthreads();
  CHECK(cudaGetLastError() == (threadIdx.x % 2 ? cudaSuccess : cudaErrorInvalidConfiguration));
}

__global__ void fillCount() { cudaMemsetAsync(&count, 1, 2); }

int main() {
  countDown<<<1, 1>>>(49999);
  expect<<<1, 1>>>(50000);
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) {
    cudaStreamCreate(&stream);
    launchInEveryWay<<<10, 50, 0, stream>>>(1);
  }
  expect<<<1, 1>>>(1000 * 35);
  cudaDeviceReset();
  errorsBelongToOneThread<<<1, 8>>>();
  expect<<<1, 1>>>(4);
  fillCount<<<1, 1>>>();
  expect<<<1, 1>>>(0x101);
  // The device's overloads must not make the host's functions ambiguous.
  std::unique_ptr<void, decltype(&cudaFree)> owner(nullptr, cudaFree);
  return finish();
}
