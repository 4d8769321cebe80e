// Compiles text with NVRTC, for the programs that load modules.
#pragma once

#include <nvrtc.h>

#include <string>

#include "check.h"

static const char* const kKernels = R"(
__device__ int base = 40;
__managed__ int calls = 7;
extern "C" __global__ void __launch_bounds__(256) add(char step, int* to, double scale) {
  __shared__ int staged[100];
  staged[threadIdx.x % 100] = base;
  __syncthreads();
  atomicAdd(to, staged[0] + int(step * scale));
  if (threadIdx.x + blockIdx.x == 0) calls++;
})";

static std::string compiled(const char* source, const char* option = "-O3") {
  nvrtcProgram program;
  size_t bytes = 0;
  OK(nvrtcCreateProgram(&program, source, nullptr, 0, nullptr, nullptr));
  OK(nvrtcCompileProgram(program, 1, &option));
  OK(nvrtcGetPTXSize(program, &bytes));
  std::string text(bytes, '?');
  OK(nvrtcGetPTX(program, &text[0]));
  OK(nvrtcDestroyProgram(&program));
  return text.c_str();
}
