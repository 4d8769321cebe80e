// Every form here and in dialect.cu compiles with nvcc, and not with Clang as it stands.
#pragma once

#define LAUNCH(kernel, ...) kernel << <1, 2 >> > (__VA_ARGS__)

template <class T>
struct Pair {
  __host__ __device__ T sum() const;
  __device__ T difference() const;
  T product() const;
  friend T first(Pair pair) { return pair.a; }
  T a, b;
};

__device__ int declaredForDevice(int);
int declaredPlain(int);
