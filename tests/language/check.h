// Programs here check themselves: they print each failed check, then "done".
#pragma once

#include <cstdio>

#define CHECK(...)                                                                               \
  do {                                                                                           \
    if (!(__VA_ARGS__)) printf("line %d, thread %u: %s\n", __LINE__, threadIdx.x, #__VA_ARGS__); \
  } while (0)

inline int finish() {
  cudaError_t status = cudaGetLastError();
  if (status == cudaSuccess) status = cudaDeviceSynchronize();
  puts(status == cudaSuccess ? "done" : cudaGetErrorName(status));
  return status;
}
