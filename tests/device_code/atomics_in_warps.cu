// A driver that vectorises a warp may combine its lanes' atomics, and must do so by their kind.
#include "device_check.h"

template <class T>
__device__ T numberOf(int t) {
  return T(int(t * 2654435761u)) * (sizeof(T) == 8 ? 1000 : 1);
}

template <class T>
__device__ void update(T* cells, T value) {
  atomicMin(cells, value), atomicMax(cells + 1, value);
  atomicOr(cells + 2, value & 0x1248), atomicXor(cells + 3, value);
}

template <class T>
__global__ void extremes(T* global) {
  __shared__ T shared[4];
  if (threadIdx.x < 4) shared[threadIdx.x] = 0;
  __syncthreads();
  T value = numberOf<T>(__shfl_xor_sync(~0u, threadIdx.x, 1)), expected[4] = {};
  update(shared, value), update(global, value);
  __syncthreads();
  for (int t = 0; t < blockDim.x; t++) {
    T each = numberOf<T>(t);
    expected[0] = min(expected[0], each), expected[1] = max(expected[1], each);
    expected[2] |= each & 0x1248, expected[3] ^= each;
  }
  for (int i = 0; i < 4; i++) {
    CHECK(shared[i] == expected[i]);
    CHECK(global[i] == expected[i]);
  }
}

int main() {
  RUN(extremes<<<1, 96>>>(zeroed<int>(4)));
  RUN(extremes<<<1, 96>>>(zeroed<unsigned>(4)));
  RUN(extremes<<<1, 96>>>(zeroed<long long>(4)));
  RUN(extremes<<<1, 96>>>(zeroed<unsigned long long>(4)));
  return finish();
}
