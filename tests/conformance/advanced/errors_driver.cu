// flags: -lnvrtc -lcuda
// Checks the contexts and error codes of the driver API and of NVRTC.
#include <cstdio>
#include <cstring>
#include <cuda.h>
#include <nvrtc.h>
#include <vector>

#define SHOW(...) printf("%d %s\n", (int)(__VA_ARGS__), #__VA_ARGS__)

static int compile(const char *source, const char *option, nvrtcProgram *program) {
  nvrtcCreateProgram(program, source, "k.cu", 0, NULL, NULL);
  return nvrtcCompileProgram(*program, option != NULL, &option);
}

int main() {
  int count, active;
  unsigned flags;
  CUdevice device;
  CUcontext context, created, current;
  CUdeviceptr pointer;
  const char *text;
  SHOW(cuDeviceGetCount(&count));
  SHOW(cuInit(1));
  SHOW(cuInit(0));
  SHOW(cuDeviceGet(&device, 99));
  SHOW(cuDeviceGet(&device, 0));
  SHOW(cuMemAlloc(&pointer, 4));
  SHOW(cuCtxGetCurrent(&current) || current);
  SHOW(cuCtxPopCurrent(&current));
  SHOW(cuDevicePrimaryCtxGetState(device, &flags, &active) || active);
  SHOW(cuDevicePrimaryCtxRelease(device));
  SHOW(cudaFree(NULL));
  SHOW(cuCtxGetCurrent(&current) || current);
  SHOW(cuDevicePrimaryCtxRetain(&context, device) || context == current);
  SHOW(cuCtxCreate(&created, NULL, 0, device));
  SHOW(cuCtxPopCurrent(&current) || current == created);
  SHOW(cuCtxDestroy(created));
  SHOW(cuMemAlloc(&pointer, 0));
  SHOW(cudaGetLastError());
  SHOW(cuMemFree(0));
  SHOW(cuMemFree(4096));
  SHOW(cuGetErrorName((CUresult)77777, &text));
  for (int code = 0; code < 1000; code++)
    if (!cuGetErrorName((CUresult)code, &text)) {
      printf("%d %s", code, text);
      cuGetErrorString((CUresult)code, &text);
      printf(" %s\n", text);
    }
  CUmodule module;
  SHOW(cuModuleLoad(&module, "no such file"));
  SHOW(cuModuleLoadData(&module, "this is no image, and no PTX either, though it is long enough for a header"));

  nvrtcProgram program;
  size_t size;
  SHOW(compile("__global__ void k() { oops; }", NULL, &program));
  SHOW(compile("__global__ void k() {}", "--no-such-option", &program));
  SHOW(compile("int f() { return 1; } __global__ void k(int *p) { *p = f(); }", NULL, &program));
  SHOW(compile("int f() { return 1; } __global__ void k(int *p) { *p = f(); }", "-default-device", &program));
  SHOW(compile("typedef unsigned long long uint64_t; typedef signed char int8_t; namespace std { template <class T> struct remove_cv {}; } __global__ void k(size_t n) {}", NULL, &program));
  SHOW(nvrtcGetProgramLogSize(program, &size) ? -1 : size > 0);
  SHOW(nvrtcAddNameExpression(program, "k"));
  SHOW(nvrtcGetLoweredName(program, "k", &text));
  nvrtcCreateProgram(&program, "template <int N> __global__ void k(int *p) { *p = N; } namespace n { __device__ int v; } __constant__ int c;", NULL, 0, NULL, NULL);
  for (const char *name : {"k<3>", "&n::v", "&c"}) nvrtcAddNameExpression(program, name);
  SHOW(nvrtcGetLoweredName(program, "k<3>", &text));
  SHOW(nvrtcCompileProgram(program, 0, NULL));
  for (const char *name : {"k<3>", "&n::v", "&c"}) nvrtcGetLoweredName(program, name, &text), puts(text);
  for (int code = 0; code < 13; code++) puts(nvrtcGetErrorString((nvrtcResult)code));
  nvrtcGetPTXSize(program, &size);
  std::vector<char> code(size);
  nvrtcGetPTX(program, code.data());
  CUfunction function;
  SHOW(cuModuleLoadData(&module, code.data()));
  SHOW(cuModuleGetGlobal(&pointer, &size, module, "absent"));
  SHOW(cuModuleGetFunction(&function, module, "_Z1kILi3EEvPi"));
  void *arguments[] = {&pointer};
  SHOW(cuLaunchKernel(function, 1, 1, 1, 2000, 1, 1, 0, NULL, arguments, NULL));
  SHOW(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
  SHOW(cuLaunchKernel(NULL, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL));
}
