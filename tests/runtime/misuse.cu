// Wrong calls, with the codes that they return on an H100 under CUDA 13. None harms the device.
#include "check.h"

#define RETURNS(code, ...) (EQ((__VA_ARGS__), code), EQ(cudaGetLastError(), code))
#define INVALID(...) RETURNS(cudaErrorInvalidValue, __VA_ARGS__)
#define LAUNCHED(...) (__VA_ARGS__, cudaPeekAtLastError())

__device__ int symbol[4];
__global__ void plain() {}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void roomy() {
  __shared__ volatile char bytes[40000];
  bytes[threadIdx.x] = 1;
}

char *device, *pinned, *managed, host[4096];
const auto kUp = cudaMemcpyHostToDevice, kDown = cudaMemcpyDeviceToHost;

void copies() {
  // Only pageable memory on the device's side is refused.
  INVALID(cudaMemcpy(device, host, 16, kDown));
  INVALID(cudaMemcpy(host, device, 16, kUp));
  INVALID(cudaMemcpy(host, managed, 16, kUp));
  INVALID(cudaMemcpy(device, host, 16, cudaMemcpyDeviceToDevice));
  INVALID(cudaMemcpy(symbol, host, 4, kUp));
  OK(cudaMemcpy(device, pinned, 16, kDown));
  OK(cudaMemcpy(device, host, 16, cudaMemcpyHostToHost));
  INVALID(cudaMemcpy(device, host, 1025, kUp));
  INVALID(cudaMemcpy(host, pinned, 2048, cudaMemcpyDefault));
  INVALID(cudaMemcpy(device, nullptr, 16, kUp));
  OK(cudaMemcpy(nullptr, nullptr, 0, kUp));
  INVALID(cudaMemset(host, 0, 16));
  INVALID(cudaMemset(device, 0, 1025));
  RETURNS(cudaErrorInvalidPitchValue, cudaMemcpy2D(device, 8, host, 16, 16, 2, kUp));
  INVALID(cudaMemcpy2D(device, 8, host, 16, 16, 1, kUp));
  INVALID(cudaMemset2D(device, 8, 0, 16, 2));

  INVALID(cudaMemcpyToSymbol(symbol, host, 17));
  INVALID(cudaMemcpyToSymbol(symbol, host, 4, 16));
  RETURNS(cudaErrorInvalidSymbol, cudaMemcpyToSymbol("symbol", host, 4));
  RETURNS(cudaErrorInvalidMemcpyDirection, cudaMemcpyToSymbol(symbol, host, 4, 0, kDown));
}

void allocations() {
  void* other = host;
  INVALID(cudaFree(host));
  INVALID(cudaFree(device + 8));
  INVALID(cudaFree(pinned));
  INVALID(cudaFreeHost(managed));
  OK(cudaMalloc(&other, 0));
  TRUE(!other);
  OK(cudaMalloc(&other, 4));
  OK(cudaFree(other));
  INVALID(cudaFree(other));
  OK(cudaGetSymbolAddress(&other, symbol));
  INVALID(cudaFree(other));
  RETURNS(cudaErrorMemoryAllocation, cudaMalloc(&other, size_t(-1)));
  TRUE(!other);

  RETURNS(cudaErrorHostMemoryNotRegistered, cudaHostUnregister(host));
  OK(cudaHostRegister(host, sizeof host, 0));
  RETURNS(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(host, sizeof host, 0));
  INVALID(cudaHostUnregister(host + 8));
  OK(cudaHostUnregister(host));
  INVALID(cudaHostRegister(pinned, 16, 0));
  INVALID(cudaHostRegister(device, 16, 0));
}

void launches() {
  INVALID(LAUNCHED(bounded<<<1, 65>>>()));
  OK(LAUNCHED(bounded<<<1, dim3(8, 8)>>>()));
  INVALID(LAUNCHED(plain<<<1, 0>>>()));
  INVALID(LAUNCHED(plain<<<1, 1, 49153>>>()));
  INVALID(LAUNCHED(roomy<<<1, 1, 10000>>>()));
  INVALID(cudaFuncSetAttribute(plain, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  RETURNS(cudaErrorInvalidResourceHandle, cudaLaunchKernel((void*)copies, 1, 1, nullptr, 0, 0));
  RETURNS(cudaErrorInvalidDeviceFunction, cudaLaunchKernel((void*)nullptr, 1, 1, nullptr, 0, 0));
}

void eventsAndCallbacks() {
  cudaEvent_t timed, untimed;
  float milliseconds;
  OK(cudaEventCreate(&timed));
  OK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  RETURNS(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&milliseconds, timed, timed));
  OK(cudaEventRecord(timed));
  OK(cudaEventRecord(untimed));
  RETURNS(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&milliseconds, timed, untimed));
  RETURNS(cudaErrorInvalidResourceHandle, cudaEventRecord(nullptr));
  RETURNS(cudaErrorInvalidResourceHandle, cudaStreamDestroy(nullptr));
  auto callsBack = [](void*) {
    void* memory;
    EQ(cudaStreamQuery(0), cudaErrorNotPermitted);
    EQ(cudaMalloc(&memory, 4), cudaErrorNotPermitted);
  };
  OK(cudaLaunchHostFunc(0, callsBack, nullptr));
  OK(cudaDeviceSynchronize());
  OK(cudaGetLastError());
}

int main() {
  OK(cudaMalloc(&device, 1024));
  OK(cudaMallocHost(&pinned, 1024));
  OK(cudaMallocManaged(&managed, 1024));
  copies();
  allocations();
  launches();
  eventsAndCallbacks();
  return finish();
}
