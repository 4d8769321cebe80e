#include "core/module.h"

#include <cstring>

#include "api/converted.h"
#include "api/jit_options.h"
#include "core/handles.h"
#include "core/launch.h"
#include "driver_entries.h"
#include "entries.h"

namespace anywarp::driver {
namespace {

// Stage 2 does the linking, so a link only gathers its inputs, as text.
auto& links() {
  static auto& table = *new HandleTable<CUlinkState, std::string>;
  return table;
}

void addAll(CUlinkState link, const std::vector<std::string>& bundles) {
  for (const std::string& bundle : bundles) *links().find(link) += asText(bundle);
}

cudaKernelNodeParams inRuntimeTerms(const CUDA_KERNEL_NODE_PARAMS& p) {
  return {p.func ? static_cast<void*>(p.func) : p.kern,
          {p.gridDimX, p.gridDimY, p.gridDimZ},
          {p.blockDimX, p.blockDimY, p.blockDimZ},
          p.sharedMemBytes,
          p.kernelParams,
          p.extra};
}

}  // namespace

void LibraryLoadData(CUlibrary* library, const void* image, CUjit_option* options, void** values,
                     unsigned count, CUlibraryOption*, void**, unsigned) {
  answerJitOptions(count, options, values);
  api::ModuleLoadData(converted(library), image);
}

void LibraryLoadFromFile(CUlibrary* library, const char* path, CUjit_option* options, void** values,
                         unsigned count, CUlibraryOption*, void**, unsigned) {
  answerJitOptions(count, options, values);
  api::ModuleLoad(converted(library), path);
}

void LinkCreate(unsigned count, CUjit_option* options, void** values, CUlinkState* link) {
  answerJitOptions(count, options, values);
  given(link) = links().add(std::make_shared<std::string>());
}

void LinkAddData(CUlinkState link, CUjitInputType, void* image, size_t bytes, const char*,
                 unsigned count, CUjit_option* options, void** values) {
  answerJitOptions(count, options, values);
  addAll(link, bundlesInBytes({&given(static_cast<char*>(image)), bytes}));
}

void LinkAddFile(CUlinkState link, CUjitInputType type, const char* path, unsigned count,
                 CUjit_option* options, void** values) {
  answerJitOptions(count, options, values);
  // Every kernel gets the device runtime anyway.
  if (type == CU_JIT_INPUT_LIBRARY && strstr(&given(path), "cudadevrt")) return;
  addAll(link, bundlesInFile(path));
}

void LinkComplete(CUlinkState link, void** image, size_t* bytes) {
  std::string& text = *links().find(link);
  Module linksAndLoads(bundlesIn(text.c_str()));
  given(image) = text.data();
  if (bytes) *bytes = text.size() + 1;
}

void LinkDestroy(CUlinkState link) { links().remove(link); }

void OccupancyMaxPotentialBlockSize(int* gridSize, int* blockSize, CUfunction function,
                                    CUoccupancyB2DSize sharedBytesFor, size_t sharedBytes,
                                    int limit) {
  auto needed = [&](int size) { return sharedBytesFor ? sharedBytesFor(size) : sharedBytes; };
  std::tie(given(gridSize), given(blockSize)) =
      fullestLaunch(registry::findKernel(function, Context::current()), needed, limit);
}

void GraphAddKernelNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                        const CUDA_KERNEL_NODE_PARAMS* parameters) {
  cudaKernelNodeParams same = inRuntimeTerms(given(parameters));
  api::GraphAddKernelNode(node, graph, after, count, &same);
}

void GraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                  const CUDA_KERNEL_NODE_PARAMS* parameters) {
  cudaKernelNodeParams same = inRuntimeTerms(given(parameters));
  api::GraphExecKernelNodeSetParams(executable, node, &same);
}

}  // namespace anywarp::driver
