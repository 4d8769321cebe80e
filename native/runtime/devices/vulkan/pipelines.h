// A kernel's pipelines, one for each shape that it is launched in. The driver's work is cached.
#pragma once

#include <array>

#include "devices/vulkan/memory.h"

namespace anywarp::vulkan {

class Pipelines final : public batched::DriverCode {
 public:
  Pipelines(Adapter& adapter, uint64_t shift, const Artifact& artifact, const std::string& name);
  ~Pipelines() override;

  Handle ready(const batched::Shape& shape) override;

 private:
  // The specialisation constants of anywarp/targets/spirv/vulkan.py.
  struct Constants {
    uint64_t shift;
    uint32_t block[3], sharedLengths[4], padding;
  };

  Handle create(const Constants& constants);

  Adapter& adapter_;
  const uint64_t shift_;
  const Artifact artifact_;
  const std::string name_;
  Handle module_;
  std::mutex mutex_;
  std::map<std::array<uint32_t, 4>, Handle> pipelines_;
};

}  // namespace anywarp::vulkan
