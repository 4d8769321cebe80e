#include "core/launch.h"

#include <algorithm>

#include "core/registry.h"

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

Launch prepareLaunch(Kernel& kernel, const LaunchShape& shape, void** arguments) {
  const auto& [grid, block, sharedBytes, cooperative] = shape;
  // Programs size a cooperative grid by the occupancy of the general code.
  bool general = cooperative && kernel.context.device.limitsRegisters();
  Launch launch = kernel.prepare(grid, block, sharedBytes, arguments, general);
  if (!cooperative) return launch;
  const cudaDeviceProp& limits = kernel.context.device.properties();
  if (!limits.cooperativeLaunch)
    fail(cudaErrorNotSupported,
         std::string(limits.name) + " cannot run cooperative launches; the cpu device can");
  uint64_t resident = residentBlocks(kernel, block.x * block.y * block.z, sharedBytes);
  require(uint64_t(grid.x) * grid.y * grid.z <= resident * limits.multiProcessorCount,
          cudaErrorCooperativeLaunchTooLarge);
  launch.cooperative = true;
  return launch;
}

void submitLaunch(const void* stub, const LaunchShape& shape, void** arguments,
                  cudaStream_t handle) {
  std::shared_ptr<Stream> stream = findStream(handle);
  require(&stream->context == &Context::selected(), cudaErrorInvalidResourceHandle);
  stream->submit(prepareLaunch(registry::findKernel(stub, stream->context), shape, arguments));
}

}  // namespace anywarp
