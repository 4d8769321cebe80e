// Sets constants between launches that are not waited for, more often than a kernel has variants.
#include <anywarp/specialize.h>

#include <cstdio>

struct Filter {
  int length;
  float taps[4];
};

ANYWARP_CONSTANT int radius = 2;
ANYWARP_CONSTANT Filter filter = {2, {1, 2}};
__constant__ int ordinary;

__global__ void window(int* out) { *out = 2 * radius + 1; }

__global__ void convolve(int* out, int first) {
  for (int i = first; i < filter.length; i++) *out += filter.taps[i];
}

__global__ void where(int* out) {
  using anywarp::target;
  if (anywarp::target_is(target::nvidia)) {
    asm("{ .reg .u32 n; mov.u32 n, %%nsmid; min.u32 %0, n, 1; }" : "=r"(*out));
  } else {
    *out = anywarp::target_is(target::cpu) ? 2 : 3;
  }
}

int main() {
  int *out, found[16] = {};
  cudaMalloc(&out, sizeof found);
  cudaMemset(out, 0, sizeof found);
  for (int i = 0; i < 12; i++) {
    window<<<1, 1>>>(out + i);
    anywarp::set_constant(radius, i % 10);
  }
  convolve<<<1, 1>>>(out + 12, 0);
  anywarp::set_constant(filter, {4, {10, 20, 30, 40}});
  convolve<<<1, 1>>>(out + 13, 1);
  where<<<1, 1>>>(out + 14);
  cudaMemcpy(found, out, sizeof found, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 14; i++) printf("%d ", found[i]);
  printf("\non %s\n", found[14] == 1 ? "nvidia" : found[14] == 2 ? "cpu" : "another");
  printf("%s\n", cudaGetErrorName(cudaMemcpyToSymbol(radius, found, sizeof(int))));
  printf("%s\n", cudaGetErrorName(anywarp::set_constant(ordinary, 1)));
}
