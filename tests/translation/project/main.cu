// What C++ has and OpenCL C lacks, and what the two do differently.
#include <algorithm>
#include <limits>

#include "shapes.cuh"

#define LAUNCH(kernel, ...) kernel<<<1, kThreads>>>(__VA_ARGS__)

using geometry::Point;

__device__ int length(int x) { return x + 1; }
__device__ float length(float x, float scale = 0.5f) { return x * scale; }
__device__ void bump(float& x) { x += 1; }

namespace kernels {

template <class T, int N, bool Negated = false>
__global__ void classes(float* out, Point<T> start) {
  Point<T> a, b(threadIdx.x), c = a + b + Point<T>{N, 1};
  (c *= 2)[threadIdx.x % 2] += start.y;
  start.x += threadIdx.x;
  Derived derived(threadIdx.x);
  T total = c;
  if constexpr (Negated)
    total = -total;
  else
    total += sizeof(T);
  out[threadIdx.x] = total + start.x + derived.twice() + (int)derived.mode;
}

}  // namespace kernels

__global__ void vectors(float* out) {
  float t = threadIdx.x;
  float3 packed[2] = {make_float3(t, 1, 2) * 2, {3, 4, 5}};
  float4 v = make_float4(t, 2, 3, 4) + float4{1, t};
  bump(v.z);
  v.w = halved(v.w);
  out[threadIdx.x] = ((float*)packed)[3] + packed[0].x + v.x + v.y * v.z - v.w + length(t) + length(3);
}

__global__ void corners(float* out, float huge) {
  int local = threadIdx.x, kernel = abs(local - 20) - 30;
  long long wide = 1LL << local;
  unsigned gone = 0xffffu << local, sign = -7 >> local;
  int clamped = huge * (local - 1);
  int grown = local;
  grown += huge * (local % 2);
  clamped = clamped < 0 ? grown : clamped - (grown < 0);
  float sqrt = sqrtf(local * local);
  switch (local % 3) {
    case kThreads / 48:
      sqrt += std::min(kernel, -25) + max(local, 3u) + pow(2.0f, 3);
      break;
    default:
      sqrt += (clamped == std::numeric_limits<int>::max()) + (unsigned)(-1.5f * local);
  }
  out[local] = (kernel < 0 and not gone) + wide % 1000 + gone % 7 + sign % 5 + sqrt;
}

template <class T>
void runClasses(float* out) {
  kernels::classes<T, 3><<<1, kThreads>>>(out, Point<T>(4));
  show("classes", out);
  if (out) ::kernels::classes<T, -2, true> <<<1, kThreads>>> (out, {5, 6});
  show("negated", out);
}

int main() {
  float* out;
  cudaMalloc(&out, kThreads * sizeof(float));
  runClasses<int>(out);
  runClasses<double>(out);
  LAUNCH(vectors, out);
  show("vectors", out);
  LAUNCH(corners, out, 1e20f);
  show("corners", out);
  runMemoryKernels(out);
}
