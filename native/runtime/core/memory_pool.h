// Stream-ordered allocation. A pool keeps freed memory, with the point in a stream after which
// nothing uses it, so that neither allocating nor freeing has to wait for the device.
#pragma once

#include <map>

#include "core/lifetime.h"
#include "core/memory.h"

namespace anywarp {

class PoolBlock;

class MemoryPool : public std::enable_shared_from_this<MemoryPool> {
 public:
  struct Region {
    char* start;
    size_t capacity;
    std::shared_ptr<Marker> lastUse;
    std::weak_ptr<Stream> lastStream;
  };

  struct Accounts {
    uint64_t threshold = 0, used = 0, mostUsed = 0, reserved = 0, mostReserved = 0;
    std::array<int, 3> reusePolicies = {1, 1, 1};
    std::map<int, cudaMemAccessFlags> rights;
  };

  MemoryPool(Context& context, MemoryKind kind, size_t limit);
  static std::shared_ptr<MemoryPool> create(Context& context, MemoryKind kind = MemoryKind::Device,
                                            size_t limit = 0);

  // Memory that `stream` may use from now on; without a stream, that anyone may.
  std::shared_ptr<PoolBlock> take(size_t bytes, const Stream* stream);
  // Gives idle memory back to the device, until no more than `bytes` are reserved.
  void trimTo(size_t bytes);
  bool holdsSpareMemory();

  template <class Access>
  auto withAccounts(Access access) {
    std::lock_guard lock(mutex_);
    return access(accounts_);
  }

  Context& context;
  const MemoryKind kind;
  const Lifetime lifetime;

 private:
  friend class PoolBlock;

  std::optional<Region> reuse(size_t capacity, const Stream* stream);
  std::optional<Region> grow(size_t capacity);
  void putBack(Region region, size_t bytes);

  const size_t limit_;
  std::mutex mutex_;
  Accounts accounts_;
  std::multimap<size_t, Region> spare_;
};

// One allocation. It returns to its pool when neither the program nor a graph holds it.
class PoolBlock {
 public:
  PoolBlock(std::shared_ptr<MemoryPool> pool, MemoryPool::Region region, size_t bytes)
      : pool(std::move(pool)), bytes(bytes), region_(std::move(region)) {}
  PoolBlock(const PoolBlock&) = delete;
  ~PoolBlock() { pool->putBack(std::move(region_), bytes); }

  char* start() const { return region_.start; }
  void noteLastUse(Stream& stream);

  const std::shared_ptr<MemoryPool> pool;
  const size_t bytes;

 private:
  MemoryPool::Region region_;
};

namespace pools {

// The pools that every device has.
struct Standard {
  std::shared_ptr<MemoryPool> initial, current, graphs;
};
Standard of(Context& context);
void makeCurrent(const std::shared_ptr<MemoryPool>& pool);

// Hands a block to the program, and takes it back.
void lend(const std::shared_ptr<PoolBlock>& block);
bool isLent(const void* pointer);
std::shared_ptr<PoolBlock> recall(const void* pointer);

// Trims each of a device's pools to its release threshold, or to nothing.
void trimToThresholds(Context& context);
void trimAll(Context& context);

}  // namespace pools
}  // namespace anywarp
