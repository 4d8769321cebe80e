#include <assert.h>
#include <cuda_fp16.h>

__device__ int launches;
__device__ int* counter = &launches;
__constant__ float weights[2][2] = {{1, 2}, {3, 4}};

struct Particle {
  float3 position;
  char tag;
  double mass;
};

extern "C" __global__ void saxpy(float a, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

template <class T>
__global__ void reduce(const T* in, T* total, size_t n) {
  extern __shared__ char memory[];
  T* partial = reinterpret_cast<T*>(memory);
  partial[threadIdx.x] = threadIdx.x < n ? in[threadIdx.x] : 0;
  __syncthreads();
  if (threadIdx.x) return;
  for (unsigned i = 0; i < blockDim.x; i++) *total += partial[i];
  ++*counter;
}

namespace physics {
__global__ void shift(Particle* all, Particle by, bool twice, unsigned char tag) {
  Particle& own = all[threadIdx.y];
  own.position.z += by.position.z * (1 + twice), own.mass += by.mass, own.tag = tag;
}
}  // namespace physics

__global__ void weigh(const float4* in, __half* out, __half scale, void* unused) {
  float4 v = in[threadIdx.x];
  out[threadIdx.x] = __half(v.x * weights[0][0] + v.w * weights[1][1]) * scale;
  if (!unused) launches++;
}

__global__ void copyUp(const int* from, int* to) {
  for (int i = 0; i < 4; i++) to[i] = from[i];
}

__global__ void checked(int value) { assert(value > 0); }
__global__ void wild(long long address) { *reinterpret_cast<int*>(address) = 1; }
__global__ void await(volatile int* flags) {
  flags[0] = 1;
  while (!flags[1]) {
  }
}
