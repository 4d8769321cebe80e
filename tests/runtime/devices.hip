// Devices, contexts, errors and the calls that only tune.
#include <roctx.h>

#include <nvtx3/nvtx3.hpp>

#include "check.h"

__global__ void set(int* to, int value) { *to = value; }

static void describe() {
  int count, number, major, minor;
  hipDevice_t device;
  hipDeviceProp_t properties;
  OK(hipInit(0));
  OK(hipGetDeviceCount(&count));
  OK(hipDeviceGet(&device, count - 1));
  EQ(hipDeviceGet(&device, count), hipErrorInvalidDevice);
  OK(hipSetDevice(device));
  OK(hipGetDevice(&number));
  EQ(number, count - 1);
  OK(hipGetDeviceProperties(&properties, device));
  char text[256];
  OK(hipDeviceGetName(text, 4, device));
  TRUE(strlen(text) == 3 && !strncmp(text, properties.name, 3));
  hipUUID uuid;
  OK(hipDeviceGetUuid(&uuid, device));
  TRUE(!memcmp(&uuid, &properties.uuid, sizeof uuid));
  size_t bytes, free, total;
  OK(hipDeviceTotalMem(&bytes, device));
  OK(hipMemGetInfo(&free, &total));
  TRUE(bytes == total && free > 0 && free <= total);
  OK(hipDeviceComputeCapability(&major, &minor, device));
  EQ(major * 10 + minor, 80);
  OK(hipDeviceGetAttribute(&number, hipDeviceAttributeWarpSize, device));
  EQ(number, 32);
  OK(hipDeviceGetPCIBusId(text, sizeof text, device));
  OK(hipDeviceGetByPCIBusId(&number, text));
  EQ(number, device);
  OK(hipChooseDevice(&number, &properties));
  EQ(number, 0);
  OK(hipDriverGetVersion(&major)), OK(hipRuntimeGetVersion(&minor));
  TRUE(major == minor && major >= 13000);
  OK(hipSetDevice(0));
}

static void errors() {
  const char* text;
  hipGetLastError();
  EQ(hipSetDevice(-5), hipErrorInvalidDevice);
  EQ(hipPeekAtLastError(), hipErrorInvalidDevice);
  EQ(hipGetLastError(), hipErrorInvalidDevice);
  OK(hipGetLastError());
  TRUE(!strcmp(hipGetErrorName(hipErrorOutOfMemory), "hipErrorOutOfMemory"));
  TRUE(!strcmp(hipGetErrorString(hipErrorOutOfMemory), "out of memory"));
  OK(hipDrvGetErrorName(hipErrorNotReady, &text));
  TRUE(!strcmp(text, "hipErrorNotReady"));
  OK(hipDrvGetErrorString(hipErrorNotReady, &text));
  TRUE(!strcmp(text, "device not ready"));
  EQ(hipDrvGetErrorName(hipError_t(998), &text), hipErrorInvalidValue);
}

static void preferences() {
  unsigned flags;
  size_t limit;
  hipFuncCache_t cache;
  hipSharedMemConfig banks;
  OK(cudaInitDevice(0, cudaDeviceScheduleSpin, cudaInitDeviceFlagsAreValid));
  OK(hipGetDeviceFlags(&flags));
  EQ(flags & hipDeviceScheduleMask, hipDeviceScheduleSpin);
  OK(hipSetDeviceFlags(hipDeviceScheduleYield));
  OK(hipGetDeviceFlags(&flags));
  EQ(flags & hipDeviceScheduleMask, hipDeviceScheduleYield);
  OK(hipDeviceSetLimit(hipLimitStackSize, 4096));
  OK(hipDeviceGetLimit(&limit, hipLimitStackSize));
  EQ(limit, 4096);
  OK(hipDeviceSetCacheConfig(hipFuncCachePreferL1));
  OK(hipDeviceGetCacheConfig(&cache));
  EQ(cache, hipFuncCachePreferL1);
  OK(hipDeviceSetSharedMemConfig(hipSharedMemBankSizeEightByte));
  OK(hipDeviceGetSharedMemConfig(&banks));
  EQ(banks, hipSharedMemBankSizeFourByte);
  OK(hipDeviceReset());
  OK(hipDeviceGetLimit(&limit, hipLimitStackSize));
  EQ(limit, 1024);
}

static void hintsChangeNoResult() {
  NVTX3_FUNC_RANGE();
  nvtx3::scoped_range range{"hints", nvtx3::rgb{1, 2, 3}};
  int* value;
  OK(hipMalloc(&value, 4));
  OK(hipProfilerStart());
  EQ(nvtxRangePushA("set"), NVTX_NO_PUSH_POP_TRACKING);
  OK(hipFuncSetCacheConfig(set, hipFuncCachePreferShared));
  OK(hipFuncSetSharedMemConfig(set, hipSharedMemBankSizeEightByte));
  EQ(hipFuncSetCacheConfig((void*)value, hipFuncCachePreferShared), hipErrorInvalidHandle);
  OK(cudaCtxResetPersistingL2Cache());
  set<<<1, 1>>>(value, 5);
  roctxRangePop();
  OK(hipProfilerStop());
  EQ(fetch(value), 5);
}

static void contexts() {
  hipCtx_t primary, own, current;
  unsigned flags;
  int active;
  void *kept, *lost;
  size_t bytes;
  OK(hipDevicePrimaryCtxRetain(&primary, 0));
  OK(hipDevicePrimaryCtxSetFlags(0, hipDeviceScheduleSpin));
  OK(hipDevicePrimaryCtxGetState(0, &flags, &active));
  TRUE(active && flags == hipDeviceScheduleSpin);
  OK(hipCtxCreate(&own, 0, 0));
  OK(hipMalloc(&lost, 4));
  OK(hipCtxPopCurrent(&current));
  TRUE(current == own);
  OK(hipMalloc(&kept, 4));
  OK(hipCtxPushCurrent(own));
  OK(hipCtxSetCurrent(primary));
  OK(hipCtxGetCurrent(&current));
  TRUE(current == primary);
  OK(hipCtxDestroy(own));
  EQ(hipMemPtrGetInfo(lost, &bytes), hipErrorInvalidValue);
  OK(hipMemPtrGetInfo(kept, &bytes));
  OK(hipDevicePrimaryCtxReset(0));
  EQ(hipMemPtrGetInfo(kept, &bytes), hipErrorInvalidValue);
  OK(hipDevicePrimaryCtxRelease(0));
  EQ(hipDevicePrimaryCtxRelease(0), hipErrorInvalidContext);
}

int main() {
  describe(), errors(), preferences(), hintsChangeNoResult(), contexts();
  return finish();
}
