#include "sycl/launch.h"

namespace sycl::detail {
namespace {

constexpr size_t kGroupSize = 256, kWidestRow = 64;
// Any kernel may have this much without asking, beside what its group algorithms use.
constexpr size_t kSafeLocalBytes = 16 << 10;
constexpr size_t kReducingGroups = 1024, kItemsWorthAGroup = 1024;

size_t volume(Axes sizes) { return sizes.x * sizes.y * sizes.z; }
size_t countOf(size_t total, size_t each) { return total / each + (total % each != 0); }
bool fits(Axes sizes, Axes limits) {
  return sizes.x <= limits.x && sizes.y <= limits.y && sizes.z <= limits.z;
}
dim3 asDim3(Axes sizes) { return dim3(sizes.x, sizes.y, sizes.z); }

// As a program writes them, the fastest last.
std::string spelt(Axes sizes) {
  std::string text = std::to_string(sizes.x);
  if (sizes.y != 1 || sizes.z != 1) text = std::to_string(sizes.y) + " x " + text;
  return sizes.z != 1 ? std::to_string(sizes.z) + " x " + text : text;
}

template <class... Scalars>
void run(Queue& on, const KeptCall& call, Axes groups, Axes size, size_t localBytes,
         Scalars... scalars) {
  void* arguments[] = {const_cast<char*>(call.object.data()), &scalars...};
  cudaError_t code =
      cudaLaunchKernel(call.entry, asDim3(groups), asDim3(size), arguments, localBytes, on.stream);
  check(code, "launch a kernel");
}

void allowLocalMemory(const KeptCall& call, size_t bytes) {
  if (bytes <= kSafeLocalBytes) return;
  cudaFuncAttributes allowed;
  check(cudaFuncGetAttributes(&allowed, call.entry), "launch a kernel");
  if (bytes > size_t(allowed.maxDynamicSharedSizeBytes) &&
      cudaFuncSetAttribute(call.entry, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes))
    fail(errc::memory_allocation, kTooMuchLocalMemory);
}

size_t usualGroupSize(const Queue& on) { return std::min(kGroupSize, on.on.facts().group_size); }

void finish(Queue& on, const Launch& launch, char* records, size_t groups) {
  for (const KeptCall& each : launch.finishes)
    run(on, each, {1, 1, 1}, {usualGroupSize(on), 1, 1}, 0, records, launch.recordBytes, groups);
}

// A power of two along each axis, with no more idle work-items than that needs. A line gets one
// shape whatever its length, since each shape is compiled apart.
Axes groupFor(Axes extent, size_t size, size_t deepest) {
  if (extent.y == 1 && extent.z == 1) return {size, 1, 1};
  Axes shape = {1, 1, 1};
  auto grow = [&](size_t& side, size_t most) {
    while (side < most && 2 * volume(shape) <= size) side *= 2;
  };
  grow(shape.x, std::min(extent.x, kWidestRow));
  grow(shape.y, extent.y);
  grow(shape.z, std::min(extent.z, deepest));
  grow(shape.x, extent.x);
  return shape;
}

void cover(Queue& on, const KeptCall& call, Axes extent) {
  const DeviceFacts& limits = on.on.facts();
  Axes size = groupFor(extent, usualGroupSize(on), limits.group_sizes.z),
       most = limits.group_counts;
  size_t across = countOf(extent.x, size.x);
  if (across > most.x)
    throw exception(errc::nd_range, "the range " + spelt(extent) + " is too wide");
  for (size_t z = 0; z < extent.z; z += most.z * size.z) {
    for (size_t y = 0; y < extent.y; y += most.y * size.y) {
      Axes groups = {across, std::min(most.y, countOf(extent.y - y, size.y)),
                     std::min(most.z, countOf(extent.z - z, size.z))};
      run(on, call, groups, size, 0, extent.x, extent.y, extent.z, y, z);
    }
  }
}

void reduceOver(Queue& on, const Launch& launch, const KeptCall& call, Axes extent) {
  size_t groups = std::min(kReducingGroups, countOf(volume(extent), kItemsWorthAGroup));
  char* records = on.scratch(kReducingGroups * launch.recordBytes);
  if (groups)
    run(on, call, {groups, 1, 1}, {usualGroupSize(on), 1, 1}, 0, records, launch.recordBytes,
        extent.x, extent.y, extent.z);
  finish(on, launch, records, groups);
}

void refuseLocalMemory(const Launch& launch) {
  if (launch.localBytes)
    fail(errc::kernel_argument, "only an nd_range kernel can have a local accessor");
}

Axes groupsIn(Axes global, Axes local, const DeviceFacts& limits) {
  auto refuse = [&](const std::string& why) {
    throw exception(errc::nd_range, "the nd_range of " + spelt(global) + " in groups of " +
                                        spelt(local) + " " + why);
  };
  if (!global.x || !global.y || !global.z) return {};
  if (!fits(local, limits.group_sizes) || volume(local) > limits.group_size)
    refuse("exceeds the " + std::to_string(limits.group_size) + " work-items of a group, within " +
           spelt(limits.group_sizes));
  if (!volume(local) || global.x % local.x || global.y % local.y || global.z % local.z)
    refuse("is not a whole number of groups");
  Axes groups = {global.x / local.x, global.y / local.y, global.z / local.z};
  if (!fits(groups, limits.group_counts))
    refuse("has more groups than " + spelt(limits.group_counts));
  return groups;
}

}  // namespace

DeviceWork once(Launch launch, Call call) {
  refuseLocalMemory(launch);
  return [call = KeptCall(call)](Queue& on) { run(on, call, {1, 1, 1}, {1, 1, 1}, 0); };
}

DeviceWork overRange(Launch launch, Call call, Axes extent) {
  refuseLocalMemory(launch);
  return [launch = std::move(launch), call = KeptCall(call), extent](Queue& on) {
    if (!launch.finishes.empty()) return reduceOver(on, launch, call, extent);
    if (volume(extent)) cover(on, call, extent);
  };
}

DeviceWork overGroups(Launch launch, Call call, Axes global, Axes local,
                      const DeviceFacts& limits) {
  Axes groups = groupsIn(global, local, limits);
  return [launch = std::move(launch), call = KeptCall(call), groups, local](Queue& on) {
    allowLocalMemory(call, launch.localBytes);
    char* records = on.scratch(volume(groups) * launch.recordBytes);
    // A kernel without reductions has only the first parameter.
    if (volume(groups))
      run(on, call, groups, local, launch.localBytes, records, launch.recordBytes);
    finish(on, launch, records, volume(groups));
  };
}

}  // namespace sycl::detail
