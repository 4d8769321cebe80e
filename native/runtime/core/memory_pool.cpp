#include "core/memory_pool.h"

#include <algorithm>
#include <unordered_map>

#include "core/checking.h"

namespace anywarp {
namespace {

struct Directory {
  std::recursive_mutex mutex;
  std::vector<std::shared_ptr<MemoryPool>> pools;
  std::map<const Context*, pools::Standard> standard;
  std::unordered_map<const void*, std::shared_ptr<PoolBlock>> lent;
};

Directory& directory() {
  static Directory& instance = *new Directory;
  return instance;
}

// Eight sizes to each power of two, so that requests of nearly one size share their memory.
size_t capacityFor(size_t bytes) {
  if (isChecking()) return bytes;
  size_t step = std::max<size_t>(512, size_t(1) << (63 - __builtin_clzll(bytes)) >> 3);
  return (bytes + step - 1) / step * step;
}

bool isIdle(const MemoryPool::Region& region) {
  return !region.lastUse || region.lastUse->reached();
}

// A pool that only the directory holds was destroyed, and goes as soon as it is empty.
void trimPools(Context& context, bool toThresholds) {
  std::lock_guard lock(directory().mutex);
  auto& pools = directory().pools;
  context.poolsHaveExcess = false;
  for (auto at = pools.begin(); at != pools.end();) {
    MemoryPool& pool = **at;
    bool isAbandoned = at->use_count() == 1;
    if (&pool.context == &context && !pool.lifetime.ended()) {
      size_t threshold = pool.withAccounts([](auto& accounts) { return accounts.threshold; });
      pool.trimTo(toThresholds && !isAbandoned ? threshold : 0);
    }
    bool isGone = pool.lifetime.ended() || (isAbandoned && !pool.holdsSpareMemory());
    at = isGone ? pools.erase(at) : at + 1;
  }
}

}  // namespace

MemoryPool::MemoryPool(Context& context, MemoryKind kind, size_t limit)
    : context(context), kind(kind), lifetime(context), limit_(limit ? limit : SIZE_MAX) {}

std::shared_ptr<MemoryPool> MemoryPool::create(Context& context, MemoryKind kind, size_t limit) {
  std::lock_guard lock(directory().mutex);
  return directory().pools.emplace_back(std::make_shared<MemoryPool>(context, kind, limit));
}

std::shared_ptr<PoolBlock> MemoryPool::take(size_t bytes, const Stream* stream) {
  require(bytes <= std::min(limit_, SIZE_MAX / 2), cudaErrorMemoryAllocation);
  size_t capacity = capacityFor(bytes);
  std::optional<Region> region = reuse(capacity, stream);
  if (!region) region = grow(capacity);
  if (!region) {
    context.drain();
    pools::trimAll(context);
    region = grow(capacity);
  }
  require(region.has_value(), cudaErrorMemoryAllocation);
  std::unique_lock lock(mutex_);
  bool fits = (accounts_.used += bytes) <= limit_;
  if (fits) accounts_.mostUsed = std::max(accounts_.mostUsed, accounts_.used);
  lock.unlock();
  auto block = std::make_shared<PoolBlock>(shared_from_this(), std::move(*region), bytes);
  require(fits, cudaErrorMemoryAllocation);
  return block;
}

std::optional<MemoryPool::Region> MemoryPool::reuse(size_t capacity, const Stream* stream) {
  std::lock_guard lock(mutex_);
  size_t largest = isChecking() ? capacity : 2 * capacity + 1;
  for (auto at = spare_.lower_bound(capacity); at != spare_.end() && at->first <= largest; ++at)
    if ((stream && at->second.lastStream.lock().get() == stream) || isIdle(at->second))
      return std::move(spare_.extract(at).mapped());
  return std::nullopt;
}

std::optional<MemoryPool::Region> MemoryPool::grow(size_t capacity) {
  char* start = static_cast<char*>(context.device.allocate(capacity, kind));
  if (!start) return std::nullopt;
  memory::Allocation allocation = {start, capacity, kind, &context};
  allocation.isPooled = true;
  memory::track(allocation);
  std::lock_guard lock(mutex_);
  accounts_.mostReserved = std::max(accounts_.mostReserved, accounts_.reserved += capacity);
  return Region{start, capacity, nullptr, {}};
}

void MemoryPool::putBack(Region region, size_t bytes) {
  std::lock_guard lock(mutex_);
  accounts_.used -= bytes;
  spare_.emplace(region.capacity, std::move(region));
  if (accounts_.reserved > accounts_.threshold) context.poolsHaveExcess = true;
}

void MemoryPool::trimTo(size_t bytes) {
  std::lock_guard lock(mutex_);
  for (auto at = spare_.begin(); at != spare_.end() && accounts_.reserved > bytes;) {
    if (!isIdle(at->second)) {
      context.poolsHaveExcess = true;
      ++at;
      continue;
    }
    memory::release(memory::find(at->second.start).value());
    accounts_.reserved -= at->first;
    at = spare_.erase(at);
  }
}

bool MemoryPool::holdsSpareMemory() {
  std::lock_guard lock(mutex_);
  return !spare_.empty();
}

void PoolBlock::noteLastUse(Stream& stream) {
  region_.lastUse = stream.mark(false);
  region_.lastStream = stream.weak_from_this();
}

namespace pools {

Standard of(Context& context) {
  std::lock_guard lock(directory().mutex);
  Standard& standard = directory().standard[&context];
  if (!standard.initial || standard.initial->lifetime.ended()) {
    standard.initial = standard.current = MemoryPool::create(context);
    standard.graphs = MemoryPool::create(context);
  }
  return standard;
}

void makeCurrent(const std::shared_ptr<MemoryPool>& pool) {
  std::lock_guard lock(directory().mutex);
  of(pool->context);
  directory().standard[&pool->context].current = pool;
}

void lend(const std::shared_ptr<PoolBlock>& block) {
  std::lock_guard lock(directory().mutex);
  directory().lent[block->start()] = block;
}

bool isLent(const void* pointer) {
  std::lock_guard lock(directory().mutex);
  auto found = directory().lent.find(pointer);
  return found != directory().lent.end() && !found->second->pool->lifetime.ended();
}

std::shared_ptr<PoolBlock> recall(const void* pointer) {
  std::lock_guard lock(directory().mutex);
  require(isLent(pointer));
  return std::move(directory().lent.extract(pointer).mapped());
}

void trimToThresholds(Context& context) { trimPools(context, true); }
void trimAll(Context& context) { trimPools(context, false); }

}  // namespace pools
}  // namespace anywarp
