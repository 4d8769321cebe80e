#include "core/launch.h"

#include "api/guard.h"
#include "core/registry.h"
#include "entries.h"

namespace anywarp::api {
namespace {

constexpr int kNominalRegisters = 32;

Kernel& kernelAt(const void* stub) { return registry::findKernel(stub, Context::current()); }

}  // namespace

void LaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                  cudaStream_t stream) {
  submitLaunch(kernel, {grid, block, sharedBytes}, arguments, stream);
}

void LaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t sharedBytes, cudaStream_t stream) {
  submitLaunch(kernel, {grid, block, sharedBytes, true}, arguments, stream);
}

void LaunchKernelExC(const cudaLaunchConfig_t* configuration, const void* kernel,
                     void** arguments) {
  const cudaLaunchConfig_t& chosen = given(configuration);
  LaunchShape shape = {chosen.gridDim, chosen.blockDim, chosen.dynamicSmemBytes};
  for (unsigned i = 0; i < chosen.numAttrs; i++) {
    const auto& [id, value] = (&given(chosen.attrs))[i];
    if (id == cudaLaunchAttributeCooperative) shape.cooperative = value.cooperative;
    if (id == cudaLaunchAttributeClusterDimension &&
        value.clusterDim.x * value.clusterDim.y * value.clusterDim.z > 1)
      fail(cudaErrorNotSupported, "thread block clusters need compute capability 9.0");
  }
  submitLaunch(kernel, shape, arguments, chosen.stream);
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
  if (found.context.device.limitsRegisters()) found.generalCode().describe(*attributes);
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
  given(blocks) = residentBlocks(kernelAt(kernel), blockSize, sharedBytes);
}

void OccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                        int blockSize, size_t sharedBytes,
                                                        unsigned flags) {
  require(flags <= cudaOccupancyDisableCachingOverride);
  OccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, blockSize, sharedBytes);
}

void OccupancyAvailableDynamicSMemPerBlock(size_t* sharedBytes, const void* kernel, int blocks,
                                           int blockSize) {
  Kernel& found = kernelAt(kernel);
  require(blocks > 0 && residentBlocks(found, blockSize, 0) >= blocks);
  size_t fits = 0, tooMuch = found.maxDynamicSharedBytes + 1;
  while (fits + 1 < tooMuch) {
    size_t middle = (fits + tooMuch) / 2;
    (residentBlocks(found, blockSize, middle) >= blocks ? fits : tooMuch) = middle;
  }
  given(sharedBytes) = fits;
}

}  // namespace anywarp::api

extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t, cudaStream_t);

ANYWARP_EXPORT unsigned __cudaPushCallConfiguration_ptsz(dim3 grid, dim3 block, size_t sharedBytes,
                                                         cudaStream_t stream) {
  return __cudaPushCallConfiguration(grid, block, sharedBytes,
                                     stream ? stream : cudaStreamPerThread);
}
