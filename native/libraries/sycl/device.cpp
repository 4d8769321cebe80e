// Devices, the platform and contexts.
#include "sycl/errors.h"

#include <anywarp/library_support.h>

#include "sycl/queue.h"

namespace sycl {
namespace {

using detail::DeviceFacts;

detail::Axes axesOf(const int (&sizes)[3]) {
  return {size_t(sizes[0]), size_t(sizes[1]), size_t(sizes[2])};
}

DeviceFacts describe(int ordinal) {
  cudaDeviceProp given;
  anywarpDeviceTraits traits;
  detail::check(cudaGetDeviceProperties(&given, ordinal), "describe a device");
  detail::check(anywarpDescribeDevice(ordinal, &traits), "describe a device");
  DeviceFacts facts;
  facts.name = given.name, facts.kind = traits.kind;
  bool isCpu = facts.kind.compare(0, 3, "cpu") == 0;
  facts.type = isCpu ? info::device_type::cpu : info::device_type::gpu;
  facts.compute_units = given.multiProcessorCount;
  facts.megahertz = given.clockRate / 1000;
  facts.memory_bytes = given.totalGlobalMem;
  facts.cache_bytes = given.l2CacheSize;
  facts.local_bytes = given.sharedMemPerBlock;
  facts.group_size = given.maxThreadsPerBlock;
  facts.group_sizes = axesOf(given.maxThreadsDim);
  facts.group_counts = axesOf(given.maxGridSize);
  facts.is_host_memory = isCpu;
  const std::pair<aspect, bool> aspects[] = {
      {isCpu ? aspect::cpu : aspect::gpu, true},
      {aspect::fp16, true},
      {aspect::fp64, traits.hasDoubles},
      {aspect::atomic64, traits.hasWideAtomics},
      {aspect::queue_profiling, true},
      {aspect::usm_device_allocations, true},
      {aspect::usm_host_allocations, given.canMapHostMemory},
      {aspect::usm_shared_allocations, given.managedMemory},
      {aspect::usm_atomic_host_allocations, given.hostNativeAtomicSupported},
      {aspect::usm_atomic_shared_allocations, given.hostNativeAtomicSupported},
      {aspect::usm_system_allocations, isCpu},
  };
  for (auto [each, isThere] : aspects)
    if (isThere) facts.aspects.push_back(each);
  return facts;
}

const std::vector<DeviceFacts>& allFacts() {
  static const auto& all = *[] {
    int count = 0;
    detail::check(cudaGetDeviceCount(&count), "find a device");
    std::vector<DeviceFacts> found;
    for (int ordinal = 0; ordinal < count; ordinal++) found.push_back(describe(ordinal));
    return new auto(found);
  }();
  return all;
}

}  // namespace

device::device() { allFacts(); }

const DeviceFacts& device::facts() const { return allFacts()[ordinal_]; }
platform device::get_platform() const { return {}; }

bool device::has(aspect wanted) const {
  return std::count(facts().aspects.begin(), facts().aspects.end(), wanted);
}

std::vector<device> device::get_devices(info::device_type type) {
  using Type = info::device_type;
  if (type == Type::accelerator || type == Type::custom || type == Type::host) return {};
  std::vector<device> all(type == Type::automatic ? 1 : allFacts().size());
  for (size_t each = 0; each < all.size(); each++) all[each].ordinal_ = each;
  return all;
}

device device::best(const void* selector, int (*score)(const void*, const device&)) {
  device chosen;
  int highest = -1;
  for (const device& each : get_devices())
    if (int own = score(selector, each); own > highest) highest = own, chosen = each;
  if (highest >= 0) return chosen;
  throw exception(errc::runtime, "the selector rejects every device, such as " +
                                     chosen.facts().name +
                                     "; ANYWARP_DEVICE chooses which there are");
}

int detail::AspectSelector::operator()(const device& each) const {
  auto has = [&](aspect one) { return each.has(one); };
  bool suits = std::all_of(wanted.begin(), wanted.end(), has);
  return suits && std::none_of(denied.begin(), denied.end(), has) ? 1 : -1;
}

std::vector<platform> platform::get_platforms() { return {platform()}; }

std::vector<device> platform::get_devices(info::device_type type) const {
  return device::get_devices(type);
}

bool platform::has(aspect wanted) const {
  std::vector<device> all = get_devices();
  return std::all_of(all.begin(), all.end(), [&](const device& each) { return each.has(wanted); });
}

context::context(const std::vector<device>& devices, async_handler handler, const property_list&)
    : state_(new detail::ContextState{devices, std::move(handler)}) {
  if (devices.empty()) detail::fail(errc::invalid, "a context needs a device");
}
context::context(const std::vector<device>& devices, const property_list&)
    : context(devices, nullptr) {}
context::context(const device& only, async_handler handler, const property_list&)
    : context(std::vector{only}, std::move(handler)) {}
context::context(const device& only, const property_list&) : context(only, nullptr) {}
context::context(const platform& whole, async_handler handler, const property_list&)
    : context(whole.get_devices(), std::move(handler)) {}
context::context(const platform& whole, const property_list&) : context(whole, nullptr) {}
context::context(async_handler handler, const property_list&)
    : context(device(), std::move(handler)) {}
context::context(const property_list&) : context(device()) {}

std::vector<device> context::get_devices() const { return state_->devices; }

}  // namespace sycl
