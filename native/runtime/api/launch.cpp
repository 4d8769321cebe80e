#include <algorithm>

#include "core/registry.h"
#include "entries.h"

namespace anywarp::api {
namespace {

constexpr int kNominalRegisters = 32;

Kernel& kernelAt(const void* stub) { return registry::findKernel(stub, Context::current()); }

}  // namespace

void LaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                  cudaStream_t stream) {
  std::shared_ptr<Stream> found = findStream(stream);
  require(&found->context == &Context::selected(), cudaErrorInvalidResourceHandle);
  Kernel& launched = registry::findKernel(kernel, found->context);
  found->submit(launched.prepare(grid, block, sharedBytes, arguments));
}

void FuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  Kernel& found = kernelAt(kernel);
  given(attributes) = {};
  attributes->sharedSizeBytes = found.description.staticSharedBytes;
  attributes->maxThreadsPerBlock = found.description.maxThreads;
  attributes->numRegs = kNominalRegisters;
  attributes->ptxVersion = attributes->binaryVersion = 80;
  attributes->maxDynamicSharedSizeBytes = found.maxDynamicSharedBytes;
  attributes->preferredShmemCarveout = found.carveout;
}

void FuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  Kernel& found = kernelAt(kernel);
  if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    size_t limit = found.context.device.properties().sharedMemPerBlockOptin;
    require(value >= 0 && value + found.description.staticSharedBytes <= limit);
    found.maxDynamicSharedBytes = value;
  } else {
    require(attribute == cudaFuncAttributePreferredSharedMemoryCarveout);
    require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
    found.carveout = value;
  }
}

void FuncSetCacheConfig(const void* kernel, cudaFuncCache preference) {
  kernelAt(kernel);
  require(unsigned(preference) <= cudaFuncCachePreferEqual);
}

void FuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig bankSize) {
  kernelAt(kernel);
  DeviceSetSharedMemConfig(bankSize);
}

void OccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int blockSize,
                                               size_t sharedBytes) {
  Kernel& found = kernelAt(kernel);
  const cudaDeviceProp& limits = found.context.device.properties();
  require(blockSize > 0);
  given(blocks) = 0;
  if (unsigned(blockSize) > found.description.maxThreads || sharedBytes > found.maxDynamicSharedBytes)
    return;
  size_t shared = sharedBytes + found.description.staticSharedBytes + limits.reservedSharedMemPerBlock;
  *blocks = std::min({limits.maxBlocksPerMultiProcessor,
                      limits.maxThreadsPerMultiProcessor / ((blockSize + 31) / 32 * 32),
                      int(limits.sharedMemPerMultiprocessor / std::max<size_t>(shared, 1))});
}

void OccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                        int blockSize, size_t sharedBytes,
                                                        unsigned flags) {
  require(flags <= cudaOccupancyDisableCachingOverride);
  OccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, blockSize, sharedBytes);
}

}  // namespace anywarp::api
