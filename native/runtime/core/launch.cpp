#include "core/launch.h"

#include <algorithm>

#include "core/registry.h"
#include "graph/capture.h"

namespace anywarp {

int residentBlocks(Kernel& kernel, int blockSize, size_t sharedBytes) {
  const cudaDeviceProp& limits = kernel.context.device.properties();
  require(blockSize > 0);
  if (unsigned(blockSize) > kernel.description.maxThreads ||
      sharedBytes > kernel.maxDynamicSharedBytes)
    return 0;
  if (kernel.context.device.limitsRegisters())
    return kernel.generalCode().residentBlocks(blockSize, sharedBytes);
  size_t shared =
      sharedBytes + kernel.description.staticSharedBytes + limits.reservedSharedMemPerBlock;
  return std::min({limits.maxBlocksPerMultiProcessor,
                   limits.maxThreadsPerMultiProcessor / ((blockSize + 31) / 32 * 32),
                   int(limits.sharedMemPerMultiprocessor / std::max<size_t>(shared, 1))});
}

std::pair<int, int> fullestLaunch(Kernel& kernel, const std::function<size_t(int)>& sharedBytesFor,
                                  int largestBlock) {
  int most = kernel.description.maxThreads, bestBlocks = 0, bestSize = 0;
  for (int size = largestBlock > 0 ? std::min(largestBlock, most) : most; size > 0;
       size = (size - 1) / 32 * 32) {
    int blocks = residentBlocks(kernel, size, sharedBytesFor(size));
    if (blocks * size > bestBlocks * bestSize) bestBlocks = blocks, bestSize = size;
  }
  return {bestBlocks * kernel.context.device.properties().multiProcessorCount, bestSize};
}

Launch prepareLaunch(Kernel& kernel, const LaunchShape& shape, void** arguments) {
  const auto& [grid, block, sharedBytes, cooperative] = shape;
  Launch launch = kernel.prepare(grid, block, sharedBytes, arguments, cooperative);
  if (cooperative) makeCooperative(kernel, launch);
  return launch;
}

void makeCooperative(Kernel& kernel, Launch& launch) {
  const dim3 &grid = launch.grid, &block = launch.block;
  const cudaDeviceProp& limits = kernel.context.device.properties();
  if (!limits.cooperativeLaunch)
    fail(cudaErrorNotSupported,
         std::string(limits.name) + " cannot run cooperative launches; the cpu device can");
  uint64_t resident = residentBlocks(kernel, block.x * block.y * block.z, launch.sharedBytes);
  require(uint64_t(grid.x) * grid.y * grid.z <= resident * limits.multiProcessorCount,
          cudaErrorCooperativeLaunchTooLarge);
  launch.cooperative = true;
}

std::vector<void*> unpackArguments(const Kernel& kernel, void* buffer, size_t bytes) {
  std::vector<void*> addresses;
  for (const auto& parameter : kernel.description.parameters) {
    require(buffer && parameter.offset + parameter.bytes <= bytes);
    addresses.push_back(static_cast<char*>(buffer) + parameter.offset);
  }
  return addresses;
}

EitherArguments::EitherArguments(const Kernel& kernel, void** listed, void** extra)
    : listed_(listed) {
  // CUDA ends the options with 0, and HIP with 3.
  constexpr uintptr_t kBuffer = 1, kBytes = 2, kHipEnd = 3;
  void* buffer = nullptr;
  size_t bytes = 0;
  for (; extra && *extra && uintptr_t(*extra) != kHipEnd; extra += 2) {
    require(!listed && uintptr_t(*extra) <= kBytes);
    if (uintptr_t(*extra) == kBuffer) buffer = extra[1];
    if (uintptr_t(*extra) == kBytes) bytes = given(static_cast<size_t*>(extra[1]));
  }
  if (!listed) unpacked_ = unpackArguments(kernel, buffer, bytes);
}

void submitLaunch(const void* stub, const LaunchShape& shape, void** arguments,
                  cudaStream_t handle) {
  std::shared_ptr<Stream> stream = findStream(handle);
  require(&stream->context == &Context::selected(), cudaErrorInvalidResourceHandle);
  submitLaunch(stub, shape, arguments, *stream);
}

void submitLaunch(const void* stub, const LaunchShape& shape, void** arguments, Stream& stream) {
  if (stream.isCapturing())
    return capture::add(stream, graph::kernelWork(stub, stream.context, shape, arguments));
  stream.submit(prepareLaunch(registry::findKernel(stub, stream.context), shape, arguments));
  static const bool blocks = setting("CUDA_LAUNCH_BLOCKING") == "1";
  if (blocks) stream.synchronize();
}

}  // namespace anywarp
