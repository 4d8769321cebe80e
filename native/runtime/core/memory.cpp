#include "core/memory.h"

#include <map>
#include <shared_mutex>

#include "core/memory_pool.h"

namespace anywarp::memory {
namespace {

struct Registry {
  std::shared_mutex mutex;
  std::map<const char*, Allocation> byStart;

  const Allocation* overlapping(const void* start, size_t bytes) const {
    const char* first = static_cast<const char*>(start);
    auto after = byStart.lower_bound(first + bytes);
    if (after == byStart.begin()) return nullptr;
    const Allocation& candidate = std::prev(after)->second;
    return first < candidate.start + candidate.bytes ? &candidate : nullptr;
  }
};

Registry& registry() {
  static Registry& instance = *new Registry;
  return instance;
}

}  // namespace

void* allocate(Context& context, size_t bytes, MemoryKind kind, unsigned flags, const void* owner) {
  if (bytes == 0) return nullptr;
  char* start = static_cast<char*>(context.device.allocate(bytes, kind));
  if (!start) {
    pools::trimAll(context);
    start = static_cast<char*>(context.device.allocate(bytes, kind));
  }
  require(start, cudaErrorMemoryAllocation);
  Allocation allocation = {start, bytes, kind, &context, flags};
  allocation.owner = owner;
  track(allocation);
  return start;
}

void track(const Allocation& allocation) {
  std::unique_lock lock(registry().mutex);
  require(!registry().overlapping(allocation.start, allocation.bytes),
          cudaErrorHostMemoryAlreadyRegistered);
  registry().byStart.emplace(allocation.start, allocation);
}

void forget(const void* start) {
  std::unique_lock lock(registry().mutex);
  registry().byStart.erase(static_cast<const char*>(start));
}

bool overlapsAny(const void* start, size_t bytes) {
  std::shared_lock lock(registry().mutex);
  return registry().overlapping(start, bytes);
}

std::optional<Allocation> find(const void* pointer) {
  std::shared_lock lock(registry().mutex);
  const Allocation* found = registry().overlapping(pointer, 1);
  return found ? std::optional(*found) : std::nullopt;
}

void release(const Allocation& allocation) {
  {
    std::unique_lock lock(registry().mutex);
    require(registry().byStart.erase(allocation.start) == 1);
  }
  Device& device = allocation.context->device;
  if (allocation.kind == MemoryKind::Registered) {
    device.unregisterHost(allocation.start);
  } else {
    device.release(allocation.start, allocation.kind);
  }
}

void releaseAll(const Context& context, const void* owner) {
  std::vector<Allocation> owned;
  {
    std::shared_lock lock(registry().mutex);
    for (const auto& [start, allocation] : registry().byStart)
      if (allocation.context == &context && !allocation.isMapped &&
          (!owner || allocation.owner == owner))
        owned.push_back(allocation);
  }
  for (const Allocation& allocation : owned) release(allocation);
}

}  // namespace anywarp::memory
