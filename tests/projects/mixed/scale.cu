#include "scale.h"

__device__ int factor = 2;
__managed__ int calls = 100;
static __device__ int own = 1000;

__device__ int scale(int value) {
  atomicAdd(&calls, 1);
  return offset(factor * value) + own;
}
