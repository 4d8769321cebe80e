// Launches the kernel that the argument names, and prints the name of the error.
#include <anywarp/uniform.h>
#include <anywarp/vortex.h>

#include <cassert>
#include <cstdio>
#include <cstring>

__global__ void shared(int* p) {
  __shared__ int s[5000];
  s[*p] = 1, *p = s[p[1]];
}

__global__ void stack(int* p) {
  int own[3000] = {};
  own[*p] = 1, *p = own[p[1]];
}

__device__ int deep(int n) { return n ? deep(n - 1) * deep(n / 2000) % 7 + n : 1; }
__global__ void recursion(int* p) { *p = deep(*p + 1000); }
__global__ void doubles(int* p) { *p = *(double*)p * 3; }
__global__ void instruction(int* p) { *p = anywarp::vortex::instruction<0x2B, 1, 2>(*p); }
__global__ void promise(int* p) {
  if (anywarp::uniform(threadIdx.x % 2)) *p = 1;
}
__global__ void address(int* p) { p[1000] = 1; }
__global__ void alignment(int* p) { *(int*)((char*)p + *p + 1) = 1; }
__global__ void assertion(int* p) { assert(*p); }

int main(int, char** argv) {
  int* p;
  cudaMalloc(&p, 8), cudaMemset(p, 0, 8);
#define CASE(kernel) \
  if (!strcmp(argv[1], #kernel)) kernel<<<1, 2>>>(p);
  CASE(shared) CASE(stack) CASE(recursion) CASE(doubles) CASE(instruction) CASE(promise);
  CASE(address) CASE(alignment) CASE(assertion);
  cudaError_t error = cudaGetLastError();
  printf("%s", cudaGetErrorName(error ? error : cudaDeviceSynchronize()));
}
