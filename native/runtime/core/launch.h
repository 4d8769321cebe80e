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

// The grid and the block that keep the most threads resident; of equals, the largest block.
std::pair<int, int> fullestLaunch(Kernel& kernel, const std::function<size_t(int)>& sharedBytesFor,
                                  int largestBlock);

Launch prepareLaunch(Kernel& kernel, const LaunchShape& shape, void** arguments);
// Fails unless all its blocks can be resident at once.
void makeCooperative(Kernel& kernel, Launch& launch);

// The address of each argument in a buffer that holds them all.
std::vector<void*> unpackArguments(const Kernel& kernel, void* buffer, size_t bytes);

// The driver API takes arguments as a list of addresses, or as a buffer among `extra` options.
class EitherArguments {
 public:
  EitherArguments(const Kernel& kernel, void** listed, void** extra);
  void** addresses() { return listed_ ? listed_ : unpacked_.data(); }

 private:
  void** listed_;
  std::vector<void*> unpacked_;
};

void submitLaunch(const void* stub, const LaunchShape& shape, void** arguments, Stream& stream);
void submitLaunch(const void* stub, const LaunchShape& shape, void** arguments,
                  cudaStream_t stream);

}  // namespace anywarp
