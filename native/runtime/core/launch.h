// What every way of launching a kernel shares.
#pragma once

#include "core/program.h"

namespace anywarp {

struct LaunchShape {
  dim3 grid, block;
  size_t sharedBytes = 0;
  bool cooperative = false;
};

// How many blocks of this size fit on one multiprocessor.
int residentBlocks(Kernel& kernel, int blockSize, size_t sharedBytes);

Launch prepareLaunch(Kernel& kernel, const LaunchShape& shape, void** arguments);
void submitLaunch(const void* stub, const LaunchShape& shape, void** arguments,
                  cudaStream_t stream);

}  // namespace anywarp
