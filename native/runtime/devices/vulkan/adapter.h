// What a Vulkan driver says of one device, and the connection to it.
#pragma once

#include <mutex>
#include <set>

#include "devices/vulkan/api.h"

namespace anywarp::vulkan {

// One truth value among the driver's features: its structure, place and extension.
struct Feature {
  uint32_t structure, index;
  Name extension = nullptr;
};

constexpr uint32_t kCore = 1000059000, kCore11 = 49, kCore12 = 51;
constexpr Feature kDoubles = {kCore, 39}, kWideAtomics = {kCore12, 5},
                  kWideSharedAtomics = {kCore12, 6};

constexpr Feature floatAtomic(uint32_t index) {
  return {1000260000, index, "VK_EXT_shader_atomic_float"};
}
constexpr Feature sharedLayout(uint32_t index) {
  return {1000336000, index, "VK_KHR_workgroup_memory_explicit_layout"};
}
constexpr Feature sizeControl(uint32_t index) {
  return {1000225002, index, "VK_EXT_subgroup_size_control"};
}
constexpr Feature kReconvergence = {1000434000, 0, "VK_KHR_shader_maximal_reconvergence"};
constexpr Feature kClock = {1000181000, 0, "VK_KHR_shader_clock"};

class Adapter {
 public:
  // Throws std::runtime_error if the device lacks something that cannot be emulated.
  explicit Adapter(Handle physical);

  // If the driver has all of these, the connection will enable them.
  bool want(std::initializer_list<Feature> features);
  bool want(Name extension);
  // A structure of properties.
  Numbers properties(uint32_t structure) const;
  // Opens the connection when first called.
  Handle device();

  const Handle physical;
  std::string name, cacheIdentity;
  uint32_t driver, driverVersion, type, pushBytes, sharedBytes, gridWidth, blockThreads, family = 0;
  bool keepsSubnormals;
  size_t largestAllocation;
  MemoryProperties memory;

  std::mutex queueMutex;
  Handle queue = nullptr, layout = nullptr;

 private:
  void requireBasics();

  std::set<std::string> extensions_, wantedExtensions_;
  std::vector<Feature> wanted_;
  std::once_flag connected_;
  Handle device_ = nullptr;
};

}  // namespace anywarp::vulkan
