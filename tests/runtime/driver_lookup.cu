// cuGetProcAddress, and the driver calls that libcu++ makes through it.
#include <cuda.h>

#include "check.h"

__global__ void store(int* to, int value) { to[blockIdx.x] = value; }

static void lookUp() {
  void* function;
  CUdriverProcAddressQueryResult found;
  OK(cuGetProcAddress("cuInit", &function, 12000, CU_GET_PROC_ADDRESS_DEFAULT, &found));
  EQ(found, CU_GET_PROC_ADDRESS_SUCCESS);
  OK(((decltype(cuInit)*)function)(0));
  OK(cuGetProcAddress("cuStreamGetCtx", &function, 12050, 0, nullptr));
  TRUE(function == (void*)cuStreamGetCtx_v2);
  for (const char* name : {"cuNothing", "cudaMalloc", "malloc", ""}) {
    OK(cuGetProcAddress(name, &function, 12000, 0, &found));
    TRUE(!function && found == CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
  }
}

static void describeStream(CUstream stream) {
  CUcontext current, context, again;
  CUgreenCtx green;
  CUdevice device = -1;
  unsigned long long id, sameId;
  OK(cuCtxGetCurrent(&current));
  OK(cuStreamGetCtx(stream, &context));
  OK(cuStreamGetCtx_v2(stream, &again, &green));
  TRUE(context == current && again == current && !green);
  OK(cuStreamGetDevice(stream, &device));
  OK(cuStreamGetId(stream, &id));
  OK(cudaStreamGetId(stream, &sameId));
  TRUE(device == 0 && id == sameId);
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  OK(cuThreadExchangeStreamCaptureMode(&mode));
  EQ(mode, CU_STREAM_CAPTURE_MODE_GLOBAL);
}

static void launchIntoPool(CUstream stream, CUfunction function) {
  CUmemPoolProps properties = {CU_MEM_ALLOCATION_TYPE_PINNED};
  properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
  CUmemoryPool pool, usual, sameUsual;
  OK(cuMemGetDefaultMemPool(&usual, &properties.location, properties.allocType));
  OK(cuDeviceGetDefaultMemPool(&sameUsual, 0));
  OK(cuMemPoolCreate(&pool, &properties));
  TRUE(usual == sameUsual && pool != usual);
  CUmemAccessDesc rights = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemAccess_flags access;
  OK(cuMemPoolSetAccess(pool, &rights, 1));
  OK(cuMemPoolGetAccess(&access, pool, &properties.location));
  EQ(access, rights.flags);

  CUdeviceptr memory;
  OK(cuMemAllocFromPoolAsync(&memory, 8, pool, stream));
  int value = 7, copies[2] = {};
  void* arguments[] = {&memory, &value};
  CUlaunchConfig configuration = {2, 1, 1, 1, 1, 1, 0, stream};
  OK(cuLaunchKernelEx(&configuration, function, arguments, nullptr));
  CUdeviceptr to[] = {(CUdeviceptr)copies, (CUdeviceptr)(copies + 1)},
              from[] = {memory, memory + 4};
  size_t bytes[] = {4, 4}, first = 0;
  CUmemcpyAttributes options = {CU_MEMCPY_SRC_ACCESS_ORDER_STREAM};
  OK(cuMemcpyBatchAsync(to, from, bytes, 2, &options, &first, 1, stream));
  OK(cuStreamSynchronize(stream));
  TRUE(copies[0] == 7 && copies[1] == 7);

  CUpointer_attribute asked = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
  CUmemorytype type;
  void* answer = &type;
  OK(cuPointerGetAttributes(1, &asked, &answer, memory));
  EQ(type, CU_MEMORYTYPE_DEVICE);
  OK(cuMemFreeAsync(memory, stream));
  OK(cuMemPoolDestroy(pool));
}

static void describeKernel(CUfunction function) {
  int threads = 0, value = 0, *memory = nullptr;
  OK(cuKernelGetAttribute(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, (CUkernel)function,
                          0));
  EQ(threads, 1024);
  void* arguments[] = {&memory, &value};
  CUDA_KERNEL_NODE_PARAMS parameters = {function, 1, 1, 1, 1, 1, 1, 0, arguments};
  CUgraph graph;
  CUgraphNode node;
  CUkernelNodeAttrValue set = {};
  cudaKernelNodeAttrValue got;
  set.cooperative = 1;
  OK(cuGraphCreate(&graph, 0));
  OK(cuGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
  OK(cuGraphKernelNodeSetAttribute(node, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, &set));
  OK(cudaGraphKernelNodeGetAttribute(node, cudaKernelNodeAttributeCooperative, &got));
  EQ(got.cooperative, 1);
}

int main() {
  lookUp();
  cudaStream_t stream;
  cudaFunction_t function;
  OK(cudaSetDevice(0));
  OK(cudaStreamCreate(&stream));
  OK(cudaGetFuncBySymbol(&function, (void*)store));
  describeStream(stream);
  launchIntoPool(stream, function);
  describeKernel(function);
  return finish();
}
