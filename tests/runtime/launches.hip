// Every way to launch a kernel, from the program and from a module, and occupancy.
#include <hip/hip_ext.h>

#include "compiled.h"
#include "temporary_file.h"

__global__ void count(char step, int* to) { atomicAdd(to, step); }

static int* total;
#define ADDS(wanted, ...) OK(hipMemset(total, 0, 4)), OK(__VA_ARGS__), EQ(fetch(total), wanted)

static void ownKernel() {
  char step = 3;
  void *arguments[] = {&step, &total}, *kernel = (void*)count;
  ADDS(18, hipLaunchKernel(kernel, 2, 3, arguments));
  ADDS(18, hipLaunchKernel_spt(kernel, 2, 3, arguments));
  ADDS(18, hipLaunchCooperativeKernel(kernel, 2, 3, arguments));
  ADDS(18, hipLaunchCooperativeKernel_spt(kernel, 2, 3, arguments));
  hipLaunchConfig_t configuration = {2, 3};
  ADDS(18, hipLaunchKernelExC(&configuration, kernel, arguments));
  ADDS(24, (hipExtLaunchKernelGGL(count, 2, 3, 0, 0, nullptr, nullptr, 0, 4, total), 0));
  OK(hipConfigureCall(2, 3));
  OK(hipSetupArgument(&total, 8, 8)), OK(hipSetupArgument(&step, 1, 0));
  ADDS(18, hipLaunchByPtr(kernel));
  EQ(hipLaunchByPtr(kernel), hipErrorMissingConfiguration);
  hipFunction_t function;
  OK(hipGetFuncBySymbol(&function, kernel));
  ADDS(18, hipModuleLaunchKernel(function, 2, 1, 1, 3, 1, 1, 0, 0, arguments, nullptr));

  hipFuncAttributes attributes;
  int blocks, grid, block;
  size_t room;
  OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, 32, 100 << 10));
  EQ(blocks, 0);
  OK(hipFuncSetAttribute(count, hipFuncAttributeMaxDynamicSharedMemorySize, 150 << 10));
  OK(hipFuncGetAttributes(&attributes, count));
  EQ(attributes.maxDynamicSharedSizeBytes, 150 << 10);
  OK(hipOccupancyAvailableDynamicSMemPerBlock(&room, count, 4, 32));
  OK(hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, count, 32, room, 0));
  EQ(blocks, 4);
  OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, 32, room + 1));
  EQ(blocks, 3);
  OK(hipOccupancyMaxPotentialBlockSize(&grid, &block, (const void*)count, 0, 300));
  EQ(block, 256);
}

static void fromModule() {
  std::string image = compiled(kKernels);
  TemporaryFile file(image);
  hipModule_t module, twin;
  hipFunction_t add;
  int *base, *calls;
  size_t bytes;
  OK(hipModuleLoadData(&twin, image.c_str()));
  OK(hipModuleGetGlobal((void**)&base, &bytes, twin, "base"));
  OK(hipMemset(base, 0, bytes));
  OK(hipModuleLoad(&module, file.path));
  OK(hipModuleGetFunction(&add, module, "add"));
  struct {
    char step = 1;
    int* to = total;
    double scale = 2;
  } packed;
  bytes = sizeof packed;
  void* listed[] = {&packed.step, &packed.to, &packed.scale};
  void* extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &packed, HIP_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                   HIP_LAUNCH_PARAM_END};
  ADDS(4 * 42, hipModuleLaunchKernel(add, 2, 1, 1, 2, 1, 1, 0, 0, nullptr, extra));
  ADDS(4 * 42, hipModuleLaunchCooperativeKernel(add, 2, 1, 1, 2, 1, 1, 0, 0, listed));
  ADDS(6 * 42, hipExtModuleLaunchKernel(add, 6, 1, 1, 2, 1, 1, 0, 0, listed, nullptr));
  bytes--;
  EQ(hipModuleLaunchKernel(add, 2, 1, 1, 2, 1, 1, 0, 0, nullptr, extra), hipErrorInvalidValue);
  OK(hipModuleGetGlobal((void**)&calls, nullptr, module, "calls"));
  EQ(*calls, 10);

  int value, blocks, grid, block, processors;
  OK(hipFuncGetAttribute(&value, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, add));
  EQ(value, 400);
  OK(hipDeviceGetAttribute(&processors, hipDeviceAttributeMultiprocessorCount, 0));
  OK(hipModuleOccupancyMaxPotentialBlockSize(&grid, &block, add, 0, 0));
  OK(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, block, 0));
  TRUE(block == 256 && blocks == 8 && grid == blocks * processors);
  OK(hipModuleOccupancyMaxPotentialBlockSizeWithFlags(&grid, &block, add, 0, 128, 0));
  OK(hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, add, block, 0, 0));
  TRUE(block == 128 && blocks == 16);

  OK(hipModuleUnload(twin));
  EQ(hipMemset(base, 0, 4), hipErrorInvalidValue);
  EQ(hipModuleGetFunction(&add, twin, "add"), hipErrorInvalidHandle);
  char log[8] = "stale";
  hipJitOption option = hipJitOptionErrorLogBuffer;
  void* values[] = {log};
  OK(hipModuleLoadDataEx(&twin, image.c_str(), 1, &option, values));
  OK(hipModuleGetGlobal((void**)&base, nullptr, twin, "base"));
  EQ(fetch(base) + log[0], 40);

  EQ(hipModuleLoadData(&twin, ".version 8.0\n.target sm_80\n"), hipErrorNotSupported);
  EQ(hipModuleLoadData(&twin, image.substr(0, image.size() / 2).c_str()), hipErrorInvalidImage);
  image[image.size() / 2] ^= 1;
  EQ(hipModuleLoadData(&twin, image.c_str()), hipErrorInvalidImage);
}

int main() {
  OK(hipMalloc(&total, 4));
  ownKernel(), fromModule();
  return finish();
}
