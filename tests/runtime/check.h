// Assertions for the programs in this folder. A program prints "ok" if all of them held.
#pragma once

#include <cuda_runtime.h>
#include <stdio.h>

static int failures = 0;

static void expectEqual(double got, double wanted, const char* text, int line) {
  if (got == wanted) return;
  printf("line %d: %s is %.9g, not %.9g\n", line, text, got, wanted);
  failures++;
}

#define EQ(got, wanted) expectEqual((double)(got), (double)(wanted), #got, __LINE__)
#define OK(...) expectEqual((__VA_ARGS__), 0, #__VA_ARGS__, __LINE__)
#define TRUE(...) expectEqual(!!(__VA_ARGS__), 1, #__VA_ARGS__, __LINE__)

static int finish() {
  if (!failures) puts("ok");
  return failures != 0;
}

// The value in device memory, once all work is done.
template <class T>
static T fetch(const T* from) {
  T value = {};
  OK(cudaDeviceSynchronize());
  OK(cudaMemcpy(&value, from, sizeof value, cudaMemcpyDefault));
  return value;
}
