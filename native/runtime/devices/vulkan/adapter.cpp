#include "devices/vulkan/adapter.h"

#include <algorithm>
#include <map>

#include "core/status.h"
#include "devices/batched/queue.h"

namespace anywarp::vulkan {
namespace {

constexpr uint32_t kProperties = 1000059001, kProperties11 = 50, kProperties12 = 52,
                   kVersion12 = 1 << 22 | 2 << 12;

// Places in the structures of properties, counted in 32-bit numbers.
enum {
  kVersion = 0,
  kDriverVersion = 1,
  kType = 4,
  kName = 5,
  kCacheUuid = 69,
  kPushBytes = 82,
  kSharedBytes = 128
};
enum { kGridWidth = 129, kBlockThreads = 132, kLargestAllocation = 22 };
enum {
  kDriver = 0,
  kDriverName = 1,
  kKeepsSpecials = 133,
  kKeepsSubnormals = 136,
  kRoundsToEven = 142
};

const char* textAt(const Numbers& numbers, int place) {
  return reinterpret_cast<const char*>(&numbers.values[place]);
}

}  // namespace

const Api& vk() {
  static const Api& api = *new Api;
  return api;
}

void check(Result result, const char* doing) {
  constexpr Result kDeviceLost = -4;
  if (result == kDeviceLost)
    fail(cudaErrorLaunchFailure, "Vulkan has lost the device: a kernel faulted, or ran too long");
  if (result)
    fail(result == -1 || result == -2 ? cudaErrorMemoryAllocation : cudaErrorUnknown,
         std::string("Vulkan cannot ") + doing + " (error " + std::to_string(result) + ")");
}

Adapter::Adapter(Handle physical) : physical(physical) {
  Numbers basic = properties(kProperties);
  name = textAt(basic, kName);
  if (basic.values[kVersion] < kVersion12) throw std::runtime_error(name + " lacks Vulkan 1.2");
  Numbers later = properties(kProperties12);
  name += std::string(" (") + textAt(later, kDriverName) + ")";
  cacheIdentity = name + std::string(textAt(basic, kCacheUuid), 16);
  driver = later.values[kDriver], driverVersion = basic.values[kDriverVersion];
  type = basic.values[kType];
  pushBytes = std::min(basic.values[kPushBytes], 256u), sharedBytes = basic.values[kSharedBytes];
  gridWidth = basic.values[kGridWidth], blockThreads = basic.values[kBlockThreads];
  largestAllocation = decodeLength(textAt(properties(kProperties11), kLargestAllocation));
  keepsSubnormals = later.values[kKeepsSubnormals];
  if (!later.values[kKeepsSpecials] || !later.values[kRoundsToEven])
    throw std::runtime_error(name + " lacks IEEE rounding, infinities or NaNs");

  uint32_t count = 0;
  vk().EnumerateDeviceExtensionProperties(physical, nullptr, &count, nullptr);
  std::vector<Extension> listed(count);
  vk().EnumerateDeviceExtensionProperties(physical, nullptr, &count, listed.data());
  for (const Extension& each : listed) extensions_.insert(each.name);
  vk().GetPhysicalDeviceMemoryProperties(physical, &memory);
  requireBasics();
}

void Adapter::requireBasics() {
  auto need = [&](const char* what, std::initializer_list<Feature> features) {
    if (!want(features)) throw std::runtime_error(name + " lacks " + what);
  };
  need("buffer device addresses", {{kCore12, 38}});
  need("integers of 8, 16 and 64 bits",
       {{kCore, 40}, {kCore, 41}, {kCore12, 8}, {kCore12, 2}, {kCore11, 0}});
  need("Vulkan's memory model", {{kCore12, 41}, {kCore12, 42}});
  constexpr Flags kComputes = 2;
  QueueFamily families[16];
  uint32_t count = std::size(families);
  vk().GetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
  while (family < count && !(families[family].flags & kComputes)) family++;
  if (family == count) throw std::runtime_error(name + " has no queue for compute");
}

Numbers Adapter::properties(uint32_t structure) const {
  Numbers asked = {structure}, first = {kProperties, &asked};
  vk().GetPhysicalDeviceProperties2(physical, structure == kProperties ? &asked : &first);
  return asked;
}

bool Adapter::want(Name extension) {
  return extensions_.count(extension) && (wantedExtensions_.insert(extension), true);
}

bool Adapter::want(std::initializer_list<Feature> features) {
  for (const Feature& each : features) {
    if (each.extension && !extensions_.count(each.extension)) return false;
    Numbers asked = {each.structure}, first = {kCore, &asked};
    vk().GetPhysicalDeviceFeatures2(physical, each.structure == kCore ? &asked : &first);
    if (!asked.values[each.index]) return false;
  }
  for (const Feature& each : features) {
    wanted_.push_back(each);
    if (each.extension) want(each.extension);
  }
  return true;
}

Handle Adapter::device() {
  std::call_once(connected_, [&] {
    std::map<uint32_t, Numbers> structures;
    for (const Feature& each : wanted_) structures[each.structure].values[each.index] = true;
    DeviceInfo info;
    for (auto& [kind, structure] : structures)
      structure.kind = kind, structure.next = info.next, info.next = &structure;
    std::vector<Name> names;
    for (const std::string& each : wantedExtensions_) names.push_back(each.c_str());
    const float priority = 1;
    QueueInfo queues;
    queues.family = family, queues.priorities = &priority;
    info.queues = &queues, info.extensionCount = names.size(), info.extensions = names.data();
    check(vk().CreateDevice(physical, &info, nullptr, &device_), "open the device");
    vk().GetDeviceQueue(device_, family, 0, &queue);
    PushRange words = {kComputeStage, 0, pushBytes};
    LayoutInfo layoutInfo;
    layoutInfo.ranges = &words;
    check(vk().CreatePipelineLayout(device_, &layoutInfo, nullptr, &layout), "create a layout");
    batched::DriverUse::precedeExitHandlers();
  });
  return device_;
}

}  // namespace anywarp::vulkan
