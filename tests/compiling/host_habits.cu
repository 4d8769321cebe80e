// What Clang does otherwise for a host than for a device. Both modes must print the same.
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <vector>

#include "launches.h"

struct Shape {
  __device__ virtual float area() const = 0;
  __device__ virtual ~Shape() {}
};
struct Square : Shape {
  float side;
  __device__ Square(float side);
  __device__ float area() const override { return side * side; }
};
__device__ Square::Square(float side) : side(side) {}

struct Counting {
  int* count;
  __host__ __device__ ~Counting() { ++*count; }
};
struct Unconstructed {
  int value;
  __device__ Unconstructed() {}
};

const int kTable[] = {3, 5, 7};
__constant__ float weights[2] = {0.5f, 0.25f};
__device__ int calls;
__managed__ int managed = 40;
__shared__ int atFileScope[2];
__device__ float halved(float x) { return x / 2; }
__device__ float (*chosen)(float) = halved;

__host__ __device__ int next() {
  static int last = 10;
  return ++last;
}

__host__ __device__ const char* side() { return anywarp::is_device() ? "device" : "host"; }

__global__ void classes(int one) {
  Shape* shape = new Square(3 * one);
  int destroyed = 0;
  {
    Counting counting{&destroyed};
    printf("%g %g\n", shape->area(), chosen(one));
  }
  delete shape;
  printf("%d %d %g %d %s\n", destroyed, kTable[one], weights[one], next(), side());
  calls++, managed += 2;
}

__global__ void __launch_bounds__(64) memories() {
  __shared__ Unconstructed object;
  static __shared__ volatile int flag;
  extern __shared__ int dynamic[];
  if (threadIdx.x == 1) object.value = 1, flag = 2, atFileScope[1] = 3, dynamic[3] = 4;
  __syncthreads();
  if (threadIdx.x == 0) printf("%d %d %d %d\n", object.value, flag, atFileScope[1], dynamic[3]);
}

__global__ void arithmetic(float x, int lowest, const bool* flag) {
  printf("%d %u %d %d %d\n", (int)3e10f, (unsigned)-x, abs(lowest), 1 << (lowest + 40 - INT_MIN), *flag);
  float sine, cosine, third = 1 / (x + 1), (*root)(float) = sqrtf;
  sincosf(x, &sine, &cosine);
  printf("%a %a %a %a %a\n", sine, std::exp(x), powf(x, 0.3f), rsqrtf(x), sinpi(x / 7.0));
  printf("%a %a %ld %d %a\n", third * 3 - 1, root(x), lroundf(x * 1e30f), __isnanf(x), fmodf(7, x));
  _Complex float z = {x, 1};
  z *= z;
  unsigned wraps = 3;
  char text[4];
  memcpy(text, "abc", (size_t)x + 2);
  printf("%g %g %s %u\n", __real__ z, __imag__ z, text, atomicInc((unsigned*)&calls, wraps));
}

int main() {
  classes<<<1, 1>>>(1);
  memories<<<1, 2, 16>>>();
  bool* flag;
  cudaMalloc(&flag, 1);
  cudaMemset(flag, 0xfe, 1);
  arithmetic<<<1, 1>>>(2, INT_MIN, flag);
  cudaDeviceSynchronize();
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, memories);
  int count;
  cudaMemcpyFromSymbol(&count, calls, sizeof count);
  printf("%d %d %d %d %s %a\n", attributes.maxThreadsPerBlock, count, managed, next(), side(),
         rsqrtf(2));
  launchInEveryWay();
  return cudaDeviceSynchronize();
}
