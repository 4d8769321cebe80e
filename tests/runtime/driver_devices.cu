// The driver API's devices, contexts, streams and events.
#include <cuda.h>

#include "check.h"

static void devices() {
  int count, number, major, minor;
  OK(cuDriverGetVersion(&number));
  EQ(number, CUDA_VERSION);
  OK(cuInit(0));
  OK(cuDeviceGetCount(&count));
  CUdevice device;
  cudaDeviceProp properties;
  OK(cuDeviceGet(&device, count - 1));
  OK(cudaGetDeviceProperties(&properties, device));
  char text[256];
  CUuuid uuid;
  size_t bytes;
  OK(cuDeviceGetName(text, sizeof text, device)), OK(cuDeviceGetUuid(&uuid, device));
  TRUE(!strcmp(text, properties.name) && !memcmp(&uuid, &properties.uuid, sizeof uuid));
  OK(cuDeviceTotalMem(&bytes, device)), OK(cuDeviceComputeCapability(&major, &minor, device));
  TRUE(bytes == properties.totalGlobalMem && major == 8 && minor == 0);
  OK(cuDeviceGetAttribute(&number, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, device));
  EQ(number, properties.sharedMemPerBlockOptin);
  OK(cuDeviceGetPCIBusId(text, sizeof text, device)), OK(cuDeviceGetByPCIBusId(&number, text));
  EQ(number, device);
}

static void contexts() {
  int count, number;
  CUcontext first, last, current;
  unsigned flags;
  OK(cuDeviceGetCount(&count));
  OK(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_SPIN));
  OK(cuDevicePrimaryCtxRetain(&first, 0)), OK(cuCtxPushCurrent(first));
  OK(cuCtxGetFlags(&flags));
  EQ(flags, CU_CTX_SCHED_SPIN);
  OK(cuCtxCreate(&last, CU_CTX_SCHED_YIELD, count - 1));
  OK(cuCtxGetFlags(&flags)), OK(cudaGetDevice(&number));
  TRUE(flags == CU_CTX_SCHED_YIELD && number == count - 1);
  OK(cuCtxGetApiVersion(last, &flags));
  EQ(flags, 3020);
  CUdeviceptr there, here;
  OK(cuMemAlloc(&there, 8)), OK(cuMemsetD32(there, 6, 2)), OK(cuCtxSynchronize());
  OK(cuPointerGetAttribute(&current, CU_POINTER_ATTRIBUTE_CONTEXT, there));
  TRUE(current == last);
  OK(cudaSetDevice(0)), OK(cuCtxGetDevice(&number));
  EQ(number, 0);
  OK(cuMemAlloc(&here, 8));
  OK(cuMemcpyPeer(here, first, there, last, 4));
  OK(cuMemcpyPeerAsync(here + 4, first, there, last, 4, 0));
  EQ(fetch((int*)here) + fetch((int*)here + 1), 12);
  OK(cuDeviceCanAccessPeer(&number, 0, count - 1));
  if (number) {
    OK(cuCtxEnablePeerAccess(last, 0));
    EQ(cuCtxEnablePeerAccess(last, 0), CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
    OK(cuCtxDisablePeerAccess(last));
    EQ(cuCtxDisablePeerAccess(last), CUDA_ERROR_PEER_ACCESS_NOT_ENABLED);
  }

  size_t limit;
  CUfunc_cache cache;
  OK(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 2048)), OK(cuCtxGetLimit(&limit, CU_LIMIT_STACK_SIZE));
  OK(cuCtxSetCacheConfig(CU_FUNC_CACHE_PREFER_L1)), OK(cuCtxGetCacheConfig(&cache));
  TRUE(limit == 2048 && cache == CU_FUNC_CACHE_PREFER_L1);
  OK(cuDevicePrimaryCtxReset(0));
  EQ(cuMemFree(here), CUDA_ERROR_INVALID_VALUE);
  OK(cuProfilerStart()), OK(cuProfilerStop());
}

static void streams() {
  CUstream held, follower;
  CUevent start, end;
  int least, greatest, priority;
  unsigned flags;
  OK(cuCtxGetStreamPriorityRange(&least, &greatest));
  OK(cuStreamCreate(&held, CU_STREAM_NON_BLOCKING)), OK(cuStreamGetFlags(held, &flags));
  OK(cuStreamCreateWithPriority(&follower, flags, greatest));
  OK(cuStreamGetPriority(follower, &priority));
  TRUE(flags == CU_STREAM_NON_BLOCKING && priority == greatest && greatest < least);
  for (CUevent* each : {&start, &end}) OK(cuEventCreate(each, CU_EVENT_DEFAULT));
  long long* words;
  OK(cuMemAllocHost((void**)&words, 24));
  words[0] = words[1] = words[2] = 0;
  OK(cuEventRecord(start, held));
  OK(cuStreamWaitValue32(held, CUdeviceptr(words), 2, CU_STREAM_WAIT_VALUE_AND));
  OK(cuStreamWaitValue64(held, CUdeviceptr(words + 1), 1ull << 35, CU_STREAM_WAIT_VALUE_EQ));
  OK(cuEventRecord(end, held)), OK(cuStreamWaitEvent(follower, end, 0));
  OK(cuLaunchHostFunc(follower, [](void* word) { *(long long*)word += 4; }, words + 2));
  OK(cuStreamAddCallback(
      follower, [](CUstream, CUresult, void* word) { *(long long*)word *= 5; }, words + 2, 0));
  OK(cuStreamWriteValue32(0, CUdeviceptr(words), 6, 0));
  EQ(cuEventQuery(end), CUDA_ERROR_NOT_READY);
  EQ(cuStreamQuery(follower), CUDA_ERROR_NOT_READY);
  OK(cuStreamWriteValue64(0, CUdeviceptr(words + 1), 1ull << 35, 0));
  float milliseconds = -1;
  OK(cuEventSynchronize(end)), OK(cuEventElapsedTime(&milliseconds, start, end));
  OK(cuStreamSynchronize(follower));
  TRUE(milliseconds >= 0 && words[2] == 20);
  OK(cuEventDestroy(end)), OK(cuStreamDestroy(held));
  EQ(cuEventQuery(end), CUDA_ERROR_INVALID_HANDLE);
  EQ(cuStreamQuery(held), CUDA_ERROR_INVALID_HANDLE);
}

int main() {
  devices(), contexts(), streams();
  return finish();
}
