// Runs the faulty kernel that its argument names, and shows what the calls after it return.
#include <map>
#include <string>

__device__ bool chosen() { return blockIdx.x == 1 && threadIdx.x == 5; }
__device__ int deeper(volatile int* above) {
  volatile int frame[2000];
  frame[0] = *above + 1;
  return frame[0] ? deeper(frame) + frame[0] : 0;
}

__global__ void asserts(int*, int*) { assert(!chosen()); }
__global__ void traps(int*, int*) {
  if (chosen()) __trap();
}
__global__ void aborts(int*, int*) { abort(); }
__global__ void storesToNull(int*, int*) {
  int* nowhere = nullptr;
  if (chosen()) *nowhere = 1;
}
__global__ void loadsWildly(int* cell, int*) { *cell = cell[size_t(threadIdx.x) << 46]; }
__global__ void faultsBetweenBarriers(int*, int* null) {
  __syncthreads();
  if (chosen()) null[threadIdx.x] = 1;
  __syncthreads();
}
__global__ void faultsWhileOthersSpin(int* cell, int*) {
  if (chosen()) __trap();
  while (atomicAdd(cell, 0) == 0) {
  }
}
__global__ void recursesForever(int* cell, int*) { *cell = deeper(cell); }
__global__ void recursesForeverAfterBarrier(int* cell, int*) {
  __syncthreads();
  if (chosen()) *cell = deeper(cell);
}
__global__ void callsNull(int* cell, int* null) { *cell = ((int (*)(int))null)(1); }
__global__ void printsAndTraps(int*, int*) {
  if (blockIdx.x > 0 || threadIdx.x > 2) return;
  printf("%d ", threadIdx.x);
  __trap();
}
__global__ void harmless(int* cell, int*) { *cell = 1; }

#define NAMED(kernel) {#kernel, kernel}
const std::map<std::string, void (*)(int*, int*)> kernels = {NAMED(asserts),
                                                             NAMED(traps),
                                                             NAMED(aborts),
                                                             NAMED(storesToNull),
                                                             NAMED(loadsWildly),
                                                             NAMED(faultsBetweenBarriers),
                                                             NAMED(faultsWhileOthersSpin),
                                                             NAMED(recursesForever),
                                                             NAMED(recursesForeverAfterBarrier),
                                                             NAMED(callsNull),
                                                             NAMED(printsAndTraps),
                                                             {"host", harmless}};

int main(int, char** words) {
  int *cell, value = 0;
  static volatile bool queued;
  static cudaError_t toldCallback;
  cudaMalloc(&cell, sizeof *cell);
  cudaMemset(cell, 0, sizeof *cell);
  // Holds the kernel back until the callback is queued behind it.
  cudaLaunchHostFunc(
      0,
      [](void*) {
        while (!queued) {
        }
      },
      nullptr);
  kernels.at(words[1])<<<2, 64>>>(cell, nullptr);
  cudaStreamAddCallback(
      0, [](cudaStream_t, cudaError_t status, void*) { toldCallback = status; }, nullptr, 0);
  queued = true;
  printf("sync %d", cudaDeviceSynchronize());
  if (words[1] == std::string("host")) *(volatile int*)8 = 1;
  printf(" copy %d", cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDeviceToHost));
  cudaGetLastError();
  harmless<<<1, 1>>>(cell, nullptr);
  printf(" launch %d callback %d", cudaGetLastError(), toldCallback);
  printf(" reset %d\n", cudaDeviceReset());
  cudaMalloc(&cell, sizeof *cell);
  harmless<<<1, 1>>>(cell, nullptr);
  return cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDeviceToHost) || value != 1;
}
