// A compiled kernel, and its launch across the pool.
#pragma once

#include "core/description.h"
#include "devices/cpu/check/table.h"
#include "devices/cpu/cpu_device.h"
#include "devices/cpu/kernel_abi.h"
#include "devices/cpu/pool.h"

namespace anywarp::cpu {

struct LoadedKernel final : KernelCode {
  LoadedKernel(CpuDevice& device, const Artifact& artifact, const KernelDescription& description,
               const std::vector<void*>& variables);

  CpuDevice& device;
  const std::string name;
  void* const* variables;
  KernelEntry* entry;
  const bool perThread;  // The entry runs one thread, not a block.
  const bool sweeps;     // It runs several neighbouring blocks.
  const bool suspends, spins, recursive;
  const size_t staticSharedBytes, scratchBytes, frameBytes;
  const check::Table* checks = nullptr;

  // From the last launch; decides whether the next is worth waking threads for.
  std::atomic<float> nanosecondsPerBlock{1e9f};
};

void run(const Launch& launch, const Task& owner);

}  // namespace anywarp::cpu
