#include "devices/cpu/heap.h"

#include <cstdint>

#include "platform/system.h"

namespace anywarp::cpu {
namespace {

constexpr size_t kGranule = 512, kHugePage = 2 << 20, kSlack = 1 << 20, kSlab = 32 << 20;

}  // namespace

char* Heap::mapWithSlack(size_t bytes, bool dense, Extent& mapping) {
  mapping.bytes = bytes + kHugePage + 2 * kSlack;
  mapping.start = static_cast<char*>(platform::mapPages(mapping.bytes, dense));
  if (!mapping.start) return nullptr;
  char* start = mapping.start + kSlack;
  // Arrays that all began on a huge page would compete for the same cache sets.
  return start + -uintptr_t(start) % kHugePage + mappingsMade_++ % 16 * 9 * kGranule;
}

void* Heap::allocate(size_t bytes) {
  if (bytes > platform::totalMemory()) return nullptr;
  bytes = (bytes + kGranule - 1) / kGranule * kGranule;
  std::lock_guard lock(mutex_);
  Extent mapping;
  if (bytes >= kHugePage) {
    char* start = mapWithSlack(bytes, true, mapping);
    if (start) ownMappings_[start] = mapping;
    return start;
  }
  if (gapsBySize_.lower_bound({bytes, nullptr}) == gapsBySize_.end()) {
    char* slab = mapWithSlack(kSlab, true, mapping);
    if (!slab) return nullptr;
    addGap(slab, kSlab);
  }
  Extent gap = takeGap(gaps_.find(gapsBySize_.lower_bound({bytes, nullptr})->second));
  if (gap.bytes > bytes) addGap(gap.start + bytes, gap.bytes - bytes);
  slabPieces_[gap.start] = bytes;
  return gap.start;
}

void Heap::release(void* pointer) {
  std::lock_guard lock(mutex_);
  if (auto own = ownMappings_.extract(pointer)) {
    platform::unmapPages(own.mapped().start, own.mapped().bytes);
    return;
  }
  Extent freed = {static_cast<char*>(pointer), slabPieces_.extract(pointer).mapped()};
  if (auto after = gaps_.find(freed.start + freed.bytes); after != gaps_.end())
    freed.bytes += takeGap(after).bytes;
  auto before = gaps_.lower_bound(freed.start);
  if (before != gaps_.begin() && (--before, before->first + before->second == freed.start)) {
    Extent earlier = takeGap(before);
    freed = {earlier.start, earlier.bytes + freed.bytes};
  }
  addGap(freed.start, freed.bytes);
}

void Heap::addGap(char* start, size_t bytes) {
  gaps_[start] = bytes;
  gapsBySize_.insert({bytes, start});
}

Heap::Extent Heap::takeGap(std::map<char*, size_t>::iterator gap) {
  Extent taken = {gap->first, gap->second};
  gapsBySize_.erase({taken.bytes, taken.start});
  gaps_.erase(gap);
  return taken;
}

}  // namespace anywarp::cpu
