// steps COUNT FILE: runs a time loop for COUNT steps or until FILE exists, and then breaks each
// thing that a variant may have assumed. Every result is checked.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

__global__ void advance(int* out, const int* in, int count, signed char shift, bool negate,
                        int step) {
  int first = 4 * threadIdx.x;
  if (first >= count) return;
  int a = in[first], b = in[first + 1], c = in[first + 2], d = in[first + 3];
  out[threadIdx.x] = (a + b + c + d + step + shift) * (negate ? -1 : 1);
}

static int *in, *out;

static void check(int offset, int count, signed char shift, bool negate, int step) {
  cudaMemset(out, 0, 32 * sizeof(int));
  advance<<<1, 32>>>(out, in + offset, count, shift, negate, step);
  int found[32];
  if (cudaMemcpy(found, out, sizeof found, cudaMemcpyDeviceToHost)) exit(2);
  for (int i = 0; i < 32; i++) {
    int sum = 4 * (4 * i + offset) + 6 + step + shift;
    if (found[i] != (4 * i >= count ? 0 : negate ? -sum : sum)) exit(1);
  }
}

int main(int, char** words) {
  int values[256];
  for (int i = 0; i < 256; i++) values[i] = i;
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, 32 * sizeof(int));
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  for (int step = 0; step < atoi(words[1]) && access(words[2], F_OK); step++) {
    check(0, 100, -3, true, step);
    usleep(2000);
  }
  check(1, 100, -3, true, 0);
  check(0, 40, -3, true, 0);
  check(0, 100, 5, true, 0);
  check(0, 100, -3, false, 0);
  puts("right");
}
