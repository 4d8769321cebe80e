// Virtual memory management, for devices whose memory is the host's.
#include <map>

#include "core/checking.h"
#include "core/host_backed.h"
#include "core/memory.h"
#include "devices/cpu/check/regions.h"
#include "entries.h"
#include "platform/address_space.h"
#include "platform/system.h"

namespace anywarp::api {
namespace {

using Handle = hipMemGenericAllocationHandle_t;

constexpr size_t kGranule = 2 << 20;

struct Physical {
  platform::SharedMemory memory;
  hipMemAllocationProp properties;
};

struct Mapping {
  size_t bytes;
  std::shared_ptr<Physical> physical;
  Handle handle;
  bool isAccessible = false;
};

struct Space {
  std::mutex mutex;
  std::map<char*, size_t> reservations;
  std::map<char*, Mapping> mappings;
  // Each handle that the program holds, and how many times.
  std::map<Handle, std::pair<std::shared_ptr<Physical>, int>> held;
  uintptr_t lastHandle = 0;
  std::vector<char*> announced;

  Handle add(Physical* physical) {
    std::shared_ptr<Physical> owned(physical);
    require(owned->memory.bytes() > 0, cudaErrorMemoryAllocation);
    return held.emplace(Handle(++lastHandle), std::pair(owned, 1)).first->first;
  }

  auto& at(Handle handle) {
    require(held.count(handle));
    return held.at(handle);
  }

  // The mappings that make up a range exactly.
  auto covering(void* start, size_t bytes) {
    char *next = static_cast<char*>(start), *end = next + bytes;
    auto first = mappings.find(next), last = first;
    for (; next < end; next += last++->second.bytes)
      require(last != mappings.end() && last->first == next);
    require(bytes > 0 && next == end);
    return std::pair(first, last);
  }

  // A copy may run on from one mapping into the next, so neighbours count as one allocation.
  void announce() {
    for (char* start : announced) {
      memory::forget(start);
      if (isChecking()) cpu::check::regions::forget(start);
    }
    std::vector<memory::Allocation> runs;
    for (const auto& [start, mapping] : mappings) {
      if (!mapping.isAccessible) continue;
      if (runs.empty() || runs.back().start + runs.back().bytes != start)
        runs.push_back(
            {start, 0, MemoryKind::Device, &Context::at(mapping.physical->properties.location.id)});
      runs.back().bytes += mapping.bytes;
    }
    announced.clear();
    for (memory::Allocation& run : runs) {
      run.isMapped = true;
      memory::track(run);
      if (isChecking()) cpu::check::regions::adopt(cpu::check::Region::Mapped, run.start, run.bytes);
      announced.push_back(run.start);
    }
  }
};

Space& space = *new Space;

void requireHostBacked(const Context& context) {
  if (!isHostBacked(context.device))
    fail(cudaErrorNotSupported,
         std::string(context.device.properties().name) +
             " has no virtual memory management under anywarp; the cpu device has");
}

void check(const hipMemAllocationProp* properties) {
  require(given(properties).type == cudaMemAllocationTypePinned &&
          properties->location.type == cudaMemLocationTypeDevice);
  requireHostBacked(Context::at(properties->location.id));
  if (properties->requestedHandleTypes > cudaMemHandleTypePosixFileDescriptor)
    fail(cudaErrorNotSupported, "memory can be shared only through a POSIX file descriptor");
}

bool isWhole(size_t bytes) { return bytes > 0 && bytes % kGranule == 0; }

}  // namespace

void MemAddressReserve(void** start, size_t bytes, size_t alignment, void* wish,
                       unsigned long long flags) {
  requireHostBacked(Context::selected());
  require(start && isWhole(bytes) && !(alignment & (alignment - 1)) && flags == 0);
  char* reserved = platform::reserveAddresses(bytes, std::max(alignment, kGranule), wish);
  require(reserved, cudaErrorMemoryAllocation);
  std::lock_guard lock(space.mutex);
  space.reservations[reserved] = bytes;
  *start = reserved;
}

void MemAddressFree(void* start, size_t bytes) {
  std::lock_guard lock(space.mutex);
  auto found = space.reservations.find(static_cast<char*>(start));
  require(found != space.reservations.end() && found->second == bytes);
  require(space.mappings.lower_bound(found->first) ==
          space.mappings.lower_bound(found->first + bytes));
  platform::unmapPages(start, bytes);
  space.reservations.erase(found);
}

void MemGetAllocationGranularity(size_t* bytes, const hipMemAllocationProp* properties,
                                 hipMemAllocationGranularity_flags) {
  check(properties);
  given(bytes) = kGranule;
}

void MemCreate(Handle* handle, size_t bytes, const hipMemAllocationProp* properties,
               unsigned long long flags) {
  check(properties);
  require(handle && isWhole(bytes) && flags == 0);
  require(bytes <= platform::totalMemory(), cudaErrorMemoryAllocation);
  hipMemAllocationProp granted = *properties;
  granted.allocFlags = {};
  std::lock_guard lock(space.mutex);
  *handle = space.add(new Physical{platform::SharedMemory::create(bytes), granted});
}

void MemRelease(Handle handle) {
  std::lock_guard lock(space.mutex);
  if (--space.at(handle).second == 0) space.held.erase(handle);
}

void MemRetainAllocationHandle(Handle* handle, void* address) {
  std::lock_guard lock(space.mutex);
  auto after = space.mappings.upper_bound(static_cast<char*>(address));
  require(handle && after != space.mappings.begin());
  const auto& [start, mapping] = *std::prev(after);
  require(address < start + mapping.bytes);
  space.held.emplace(mapping.handle, std::pair(mapping.physical, 0)).first->second.second++;
  *handle = mapping.handle;
}

void MemGetAllocationPropertiesFromHandle(hipMemAllocationProp* properties, Handle handle) {
  std::lock_guard lock(space.mutex);
  given(properties) = space.at(handle).first->properties;
}

void MemMap(void* start, size_t bytes, size_t offset, Handle handle, unsigned long long flags) {
  std::lock_guard lock(space.mutex);
  std::shared_ptr<Physical> physical = space.at(handle).first;
  char* first = static_cast<char*>(start);
  require(isWhole(uintptr_t(start)) && isWhole(bytes) && bytes <= physical->memory.bytes() &&
          offset == 0 && flags == 0);
  for (char* next = first; next < first + bytes;) {
    auto after = space.reservations.upper_bound(next);
    require(after != space.reservations.begin() && (--after, next < after->first + after->second));
    next = after->first + after->second;
  }
  auto after = space.mappings.lower_bound(first + bytes);
  require(after == space.mappings.begin() ||
          (--after, after->first + after->second.bytes <= first));
  require(physical->memory.mapAt(start, bytes, offset), cudaErrorMemoryAllocation);
  space.mappings[first] = {bytes, physical, handle};
}

void MemUnmap(void* start, size_t bytes) {
  for (int device = 0; device < Context::count(); device++) Context::at(device).drain();
  std::lock_guard lock(space.mutex);
  auto [first, last] = space.covering(start, bytes);
  platform::clearAddresses(start, bytes);
  space.mappings.erase(first, last);
  space.announce();
}

// Devices share one address space, so rights are enforced only where there is one device.
void MemSetAccess(void* start, size_t bytes, const cudaMemAccessDesc* rights, size_t count) {
  require(rights && count > 0);
  unsigned granted = 0;
  for (size_t i = 0; i < count; i++) granted |= rights[i].flags;
  if (Context::count() > 1) granted = cudaMemAccessFlagsProtReadWrite;
  std::lock_guard lock(space.mutex);
  auto [first, last] = space.covering(start, bytes);
  require(platform::allowAccess(start, bytes, granted, granted == cudaMemAccessFlagsProtReadWrite));
  for (; first != last; ++first) first->second.isAccessible = granted;
  space.announce();
}

void MemExportToShareableHandle(void* shareable, Handle handle, cudaMemAllocationHandleType type,
                                unsigned long long flags) {
  std::lock_guard lock(space.mutex);
  const Physical& physical = *space.at(handle).first;
  require(shareable && type && type == physical.properties.requestedHandleTypes && flags == 0);
  require((*static_cast<int*>(shareable) = physical.memory.share()) >= 0, cudaErrorOperatingSystem);
}

void MemImportFromShareableHandle(Handle* handle, void* shareable,
                                  cudaMemAllocationHandleType type) {
  hipMemAllocationProp properties = {cudaMemAllocationTypePinned,
                                     {type},
                                     {cudaMemLocationTypeDevice, Context::selected().ordinal},
                                     nullptr,
                                     {}};
  check(&properties);
  require(handle && type);
  std::lock_guard lock(space.mutex);
  *handle =
      space.add(new Physical{platform::SharedMemory::import(intptr_t(shareable)), properties});
}

}  // namespace anywarp::api
