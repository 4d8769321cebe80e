// Assertions inside kernels. They print nothing, since printf would gather a warp's lanes.
#pragma once

#include "../runtime/check.h"

__device__ int failedLine, anyChecked;

#define CHECK(...) \
  (atomicOr(&anyChecked, 1), (__VA_ARGS__) ? 0 : atomicMax(&failedLine, __LINE__))

static int take(int& symbol) {
  int value = -1, zero = 0;
  cudaMemcpyFromSymbol(&value, symbol, sizeof value);
  cudaMemcpyToSymbol(symbol, &zero, sizeof zero);
  return value;
}

// Takes a launch of a kernel that has CHECKs in it.
#define RUN(...)                 \
  do {                           \
    __VA_ARGS__;                 \
    OK(cudaGetLastError());      \
    OK(cudaDeviceSynchronize()); \
    EQ(take(failedLine), 0);     \
    EQ(take(anyChecked), 1);     \
  } while (0)

template <class T>
T* zeroed(size_t count) {
  T* memory = nullptr;
  OK(cudaMallocManaged(&memory, count * sizeof(T)));
  memset((void*)memory, 0, count * sizeof(T));
  return memory;
}
