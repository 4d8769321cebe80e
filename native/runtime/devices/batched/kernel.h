// One variant of a kernel on a batched device, with the data that its code expects.
#pragma once

#include "devices/batched/batched_device.h"

namespace anywarp::batched {

class LoadedKernel final : public KernelCode {
 public:
  LoadedKernel(BatchedDevice& device, const Artifact& artifact,
               const KernelDescription& description, const std::vector<void*>& variables);
  ~LoadedKernel() override;

  // Refuses what the device cannot run, and adapts the launch's pointers.
  void prepare(Launch& launch);
  // All but the words and the grid.
  Dispatch dispatch(const Launch& launch);
  bool reads(size_t offset) const;
  // The host's copy of one of its constant texts, or null.
  const char* constantText(const char* onDevice) const;

  const std::string name;
  std::vector<size_t> words;
  std::shared_ptr<char> constants;

 private:
  void checkNeeds() const;
  void placeConstants(const std::vector<void*>& variables);
  Shape shapeOf(const Launch& launch) const;

  BatchedDevice& device_;
  const KernelDescription& description_;
  const Record facts_;
  const size_t ownSharedBytes_;
  const bool hasDynamicShared_, asRow_, followsPointers_;
  std::string image_;
  std::vector<const void*> reached_;
  std::unique_ptr<DriverCode> code_;
};

}  // namespace anywarp::batched
