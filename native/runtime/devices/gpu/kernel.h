// One variant of a kernel, as a module of the driver's.
#pragma once

#include "core/description.h"
#include "devices/gpu/gpu_device.h"

namespace anywarp::gpu {

class LoadedKernel final : public KernelCode {
 public:
  LoadedKernel(GpuDevice& device, const Artifact& artifact, const KernelDescription& description,
               const std::vector<void*>& variables, unsigned mostThreads = 0);
  ~LoadedKernel() override;

  void launch(Launch& launch, void* gridCounter, StreamHandle stream);
  int residentBlocks(int blockSize, size_t sharedBytes) override;
  void describe(cudaFuncAttributes& attributes) override;

 private:
  void bindVariables();
  void* addressOf(const std::string& symbol);
  int attribute(int number);
  void allowSharedBytes(size_t bytes);
  LoadedKernel& fitting(unsigned threads);

  GpuDevice& device_;
  const Artifact artifact_;
  const KernelDescription& description_;
  const std::vector<void*>& variables_;
  ModuleHandle module_;
  FunctionHandle function_;
  unsigned mostThreads_;
  bool hasMirrors_ = false;

  std::mutex mutex_;
  std::atomic<size_t> allowedSharedBytes_;
  std::unique_ptr<LoadedKernel> withFewerRegisters_;
};

}  // namespace anywarp::gpu
