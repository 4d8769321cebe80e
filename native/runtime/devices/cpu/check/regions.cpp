#include "devices/cpu/check/regions.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <shared_mutex>
#include <utility>

#include "platform/introspection.h"
#include "platform/system.h"

namespace anywarp::cpu::check {

std::string describeOffset(ptrdiff_t offset, size_t bytes, const std::string& name) {
  std::string whole = name + " (" + counted(bytes, "byte") + ")";
  if (offset < 0) return "at " + counted(-offset, "byte") + " before the start of " + whole;
  if (size_t(offset) < bytes) return "at byte " + std::to_string(offset) + " of " + whole;
  if (size_t(offset) == bytes) return "just past the end of " + whole;
  return "at " + counted(offset - bytes, "byte") + " past the end of " + whole;
}

void Region::explain(const char* address, Finding& finding) const {
  static const char* const kNames[] = {"a device allocation", "a managed allocation",
                                       "a pinned allocation", "registered host memory",
                                       "a mapping"};
  finding.memory = describeOffset(address - start, bytes, name.empty() ? kNames[kind] : name);
  if (!name.empty()) return;
  for (auto [role, origin] : {std::pair("allocated", allocated), std::pair("freed", freed)})
    if (Place place = origin.place(); place.line) finding.related.push_back({role, place});
}

namespace regions {

thread_local const Place* kernelPlace;

namespace {

constexpr size_t kSmallestArena = 1 << 30, kSmallestGap = 1 << 20, kLargestGap = 256 << 20;
// Another block may be in the middle of an access to what a kernel frees.
constexpr size_t kMostQuarantined = 4096;

struct Arena {
  char *next = nullptr, *end = nullptr;
};

struct Space {
  std::shared_mutex mutex;
  // Regions are never destroyed, since workers cache them and reports name freed ones.
  std::map<const char*, Region*> byStart;
  std::map<const char*, size_t> arenas;
  Arena hidden, visible;
  std::set<HostTrace> traces;
  std::deque<Region*> quarantine;

  char* reserve(size_t bytes, bool isHidden) {
    size_t page = platform::pageSize();
    size_t gap = kernelPlace ? page : std::clamp(4 * bytes, kSmallestGap, kLargestGap) & -page;
    size_t needed = (bytes + page - 1) / page * page + 2 * gap;
    Arena& arena = isHidden ? hidden : visible;
    if (needed > size_t(arena.end - arena.next)) {
      size_t size = std::max(needed, kSmallestArena);
      char* start = static_cast<char*>(platform::mapPages(size, false));
      if (!start) throw std::bad_alloc();
      if (isHidden) platform::forbidAccess(start, size);
      arena = {start, start + size};
      arenas[start] = size;
    }
    return std::exchange(arena.next, arena.next + needed) + gap;
  }

  Origin origin() {
    if (kernelPlace) return {nullptr, kernelPlace};
    return {&*traces.insert(traceHost()).first};
  }

  bool isInArena(const char* address) const {
    auto after = arenas.upper_bound(address);
    return after != arenas.begin() && (--after, size_t(address - after->first) < after->second);
  }
};

Space& space() {
  static Space& instance = *new Space;
  return instance;
}

void purge(Region& region) {
  region.shadow.clear();
  region.store.reset(0);
  if (region.kind == Region::Managed || region.kind == Region::Pinned)
    platform::discardPages(region.start, region.bytes);
}

}  // namespace

void* allocate(size_t bytes, MemoryKind kind) try {
  if (bytes > platform::totalMemory()) return nullptr;
  bool isHidden = kind == MemoryKind::Device;
  std::unique_lock lock(space().mutex);
  auto region = std::make_unique<Region>(isHidden                      ? Region::Device
                                         : kind == MemoryKind::Managed ? Region::Managed
                                                                       : Region::Pinned,
                                         space().reserve(bytes, isHidden), bytes);
  if (isHidden) region->real = region->store.reset(bytes + 1, true);
  region->shadow.cover(bytes);
  // The host's own writes cannot be seen.
  if (!isHidden) region->shadow.validFrom = 0;
  region->allocated = space().origin();
  char* start = region->start;
  space().byStart[start] = region.release();
  return start;
} catch (const std::bad_alloc&) {
  return nullptr;
}

void release(void* start) {
  std::unique_lock lock(space().mutex);
  auto found = space().byStart.find(static_cast<char*>(start));
  if (found == space().byStart.end()) return;
  Region& region = *found->second;
  region.freed = space().origin();
  region.usable = 0;
  if (region.kind == Region::Registered) space().byStart.erase(found);
  if (!kernelPlace) return purge(region);
  space().quarantine.push_back(&region);
  if (space().quarantine.size() <= kMostQuarantined) return;
  purge(*space().quarantine.front());
  space().quarantine.pop_front();
}

void adopt(Region::Kind kind, void* start, size_t bytes) {
  auto* region = new Region(kind, static_cast<char*>(start), bytes);
  if (kind == Region::Code) region->name = "a kernel's constants";
  region->shadow.cover(bytes);
  region->shadow.validFrom = 0;
  std::unique_lock lock(space().mutex);
  space().byStart[region->start] = region;
}

void forget(void* start) {
  std::unique_lock lock(space().mutex);
  space().byStart.erase(static_cast<char*>(start));
}

void rename(const void* address, std::string name) {
  Region* region = find(address);
  std::unique_lock lock(space().mutex);
  if (region && region->name.empty()) region->name = std::move(name);
}

Region* find(const void* pointer) {
  const char* address = static_cast<const char*>(pointer);
  std::shared_lock lock(space().mutex);
  auto next = space().byStart.upper_bound(address);
  Region* after = next == space().byStart.end() ? nullptr : next->second;
  Region* before = next == space().byStart.begin() ? nullptr : std::prev(next)->second;
  if (before && size_t(address - before->start) < before->bytes) return before;
  if (!space().isInArena(address)) return nullptr;
  if (!before || !after) return before ? before : after;
  return address - (before->start + before->bytes) <= after->start - address ? before : after;
}

void forEach(const std::function<void(const Region&)>& visit) {
  std::shared_lock lock(space().mutex);
  for (const auto& [start, region] : space().byStart) visit(*region);
}

}  // namespace regions
}  // namespace anywarp::cpu::check
