// The driver API's modules, libraries, links and graphs.
#include <cuda.h>

#include "compiled.h"
#include "temporary_file.h"

static int* total;
static char step = 1;
static double scale = 2;
static void* arguments[] = {&step, &total, &scale};
#define ADDS(wanted, ...) OK(cudaMemset(total, 0, 4)), OK(__VA_ARGS__), EQ(fetch(total), wanted)

static void functions(CUfunction add) {
  int value, grid, block;
  OK(cuFuncSetCacheConfig(add, CU_FUNC_CACHE_PREFER_SHARED));
  OK(cuFuncSetAttribute(add, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 64 << 10));
  OK(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, add));
  EQ(value, 64 << 10);
  OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&value, add, 256, 0));
  EQ(value, 8);
  OK(cuOccupancyMaxPotentialBlockSize(
      &grid, &block, add, [](int size) -> size_t { return size > 64 ? 1 << 20 : 0; }, 0, 0));
  EQ(block, 64);
  ADDS(84, cuLaunchCooperativeKernel(add, 1, 1, 1, 2, 1, 1, 0, 0, arguments));
}

static void graphs(CUfunction add) {
  CUgraph graph;
  CUgraphNode node;
  CUgraphExec executable;
  CUDA_KERNEL_NODE_PARAMS kernel = {add, 1, 1, 1, 2, 1, 1, 0, arguments};
  OK(cuGraphCreate(&graph, 0));
  OK(cuGraphAddKernelNode(&node, graph, nullptr, 0, &kernel));
  OK(cuGraphInstantiate(&executable, graph, 0));
  ADDS(84, cuGraphLaunch(executable, 0));
  kernel.gridDimY = 2;
  OK(cuGraphExecKernelNodeSetParams(executable, node, &kernel));
  ADDS(168, cuGraphLaunch(executable, 0));
  OK(cuGraphExecDestroy(executable)), OK(cuGraphDestroy(graph));
  EQ(cuGraphLaunch(executable, 0), CUDA_ERROR_INVALID_VALUE);

  CUstreamCaptureStatus status;
  size_t count;
  OK(cuStreamBeginCapture(CU_STREAM_PER_THREAD, CU_STREAM_CAPTURE_MODE_GLOBAL));
  OK(cuLaunchKernel(add, 1, 1, 1, 2, 1, 1, 0, CU_STREAM_PER_THREAD, arguments, nullptr));
  OK(cuStreamIsCapturing(CU_STREAM_PER_THREAD, &status));
  OK(cuStreamEndCapture(CU_STREAM_PER_THREAD, &graph)), OK(cuGraphGetNodes(graph, nullptr, &count));
  TRUE(status == CU_STREAM_CAPTURE_STATUS_ACTIVE && count == 1);
}

static void libraries(const std::string& image) {
  CUlibrary library, twin;
  CUkernel kernel;
  CUfunction add;
  CUdeviceptr base;
  TemporaryFile file(image);
  OK(cuLibraryLoadFromFile(&twin, file.path, nullptr, nullptr, 0, nullptr, nullptr, 0));
  OK(cuLibraryGetGlobal(&base, nullptr, twin, "base"));
  EQ(fetch((int*)base), 40);
  OK(cuLibraryUnload(twin));
  EQ(cuLibraryGetKernel(&kernel, twin, "add"), CUDA_ERROR_INVALID_HANDLE);
  OK(cuLibraryLoadData(&library, image.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  OK(cuLibraryGetKernel(&kernel, library, "add")), OK(cuKernelGetFunction(&add, kernel));
  functions(add), graphs(add);
}

static void links() {
  std::string caller =
      compiled("__device__ int far(); extern \"C\" __global__ void near(int* to) { *to = far(); }",
               "-rdc=true");
  TemporaryFile callee(compiled("__device__ int far() { return 55; }", "-rdc=true"));
  CUlinkState link;
  CUmodule module;
  CUfunction near;
  void* image;
  OK(cuLinkCreate(0, nullptr, nullptr, &link));
  OK(cuLinkAddData(link, CU_JIT_INPUT_PTX, &caller[0], caller.size(), "caller", 0, nullptr,
                   nullptr));
  OK(cuLinkAddFile(link, CU_JIT_INPUT_PTX, callee.path, 0, nullptr, nullptr));
  OK(cuLinkComplete(link, &image, nullptr));
  OK(cuModuleLoadDataEx(&module, image, 0, nullptr, nullptr));
  OK(cuLinkDestroy(link));
  EQ(cuLinkComplete(link, &image, nullptr), CUDA_ERROR_INVALID_HANDLE);
  OK(cuModuleGetFunction(&near, module, "near"));
  ADDS(55, cuLaunchKernel(near, 1, 1, 1, 1, 1, 1, 0, 0, arguments + 1, nullptr));
}

int main() {
  OK(cudaMalloc(&total, 4));
  libraries(compiled(kKernels)), links();
  return finish();
}
