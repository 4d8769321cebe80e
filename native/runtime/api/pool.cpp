#include "core/handles.h"
#include "core/host_backed.h"
#include "core/memory_pool.h"
#include "entries.h"
#include "graph/capture.h"

namespace anywarp::api {
namespace {

// A pool has one handle, however often it is asked for.
class PoolHandles {
 public:
  cudaMemPool_t of(const std::shared_ptr<MemoryPool>& pool) {
    std::lock_guard lock(mutex_);
    cudaMemPool_t& handle = handles_[pool.get()];
    return handle ? handle : handle = table_.add(pool);
  }

  std::shared_ptr<MemoryPool> find(cudaMemPool_t handle) {
    std::shared_ptr<MemoryPool> pool = table_.find(handle);
    require(!pool->lifetime.ended());
    return pool;
  }

  void remove(cudaMemPool_t handle) {
    std::lock_guard lock(mutex_);
    handles_.erase(table_.remove(handle).get());
  }

 private:
  std::mutex mutex_;
  HandleTable<cudaMemPool_t, MemoryPool, cudaErrorInvalidValue> table_;
  std::map<const MemoryPool*, cudaMemPool_t> handles_;
};

PoolHandles& handles() {
  static PoolHandles& instance = *new PoolHandles;
  return instance;
}

void allocate(void** pointer, size_t bytes, MemoryPool& pool, Stream& stream) {
  given(pointer) = nullptr;
  if (bytes == 0) return;
  if (stream.isCapturing()) {
    *pointer = capture::addAllocation(stream, pool.context, bytes);
    return;
  }
  std::shared_ptr<PoolBlock> block = pool.take(bytes, &stream);
  pools::lend(block);
  *pointer = block->start();
}

uint64_t& amountIn(MemoryPool::Accounts& accounts, cudaMemPoolAttr attribute) {
  if (attribute == cudaMemPoolAttrReleaseThreshold) return accounts.threshold;
  if (attribute == cudaMemPoolAttrReservedMemCurrent) return accounts.reserved;
  if (attribute == cudaMemPoolAttrReservedMemHigh) return accounts.mostReserved;
  if (attribute == cudaMemPoolAttrUsedMemCurrent) return accounts.used;
  require(attribute == cudaMemPoolAttrUsedMemHigh);
  return accounts.mostUsed;
}

void getAttribute(MemoryPool& pool, cudaMemPoolAttr attribute, void* value) {
  pool.withAccounts([&](MemoryPool::Accounts& accounts) {
    if (attribute - 1u < accounts.reusePolicies.size()) {
      given(static_cast<int*>(value)) = accounts.reusePolicies[attribute - 1];
    } else {
      given(static_cast<uint64_t*>(value)) = amountIn(accounts, attribute);
    }
  });
}

void setAttribute(MemoryPool& pool, cudaMemPoolAttr attribute, void* value) {
  pool.withAccounts([&](MemoryPool::Accounts& accounts) {
    if (attribute - 1u < accounts.reusePolicies.size()) {
      accounts.reusePolicies[attribute - 1] = given(static_cast<int*>(value));
      return;
    }
    uint64_t amount = given(static_cast<uint64_t*>(value));
    bool isPeak =
        attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh;
    require(attribute == cudaMemPoolAttrReleaseThreshold || (isPeak && amount == 0));
    amountIn(accounts, attribute) = amount;
  });
  pool.context.poolsHaveExcess = true;
}

cudaMemPoolAttr poolAttribute(cudaGraphMemAttributeType attribute) {
  constexpr cudaMemPoolAttr kSame[] = {cudaMemPoolAttrUsedMemCurrent, cudaMemPoolAttrUsedMemHigh,
                                       cudaMemPoolAttrReservedMemCurrent,
                                       cudaMemPoolAttrReservedMemHigh};
  require(unsigned(attribute) < std::size(kSame));
  return kSame[attribute];
}

// A pool holds ordinary allocations, which a GPU shares with a peer all at once or not at all.
void requireReach(Context& user, const Context& owner) {
  if (isHostBacked(user.device) && isHostBacked(owner.device)) return;
  require(user.device.reaches(owner.device), cudaErrorInvalidDevice);
  std::lock_guard lock(user.preferencesMutex);
  if (!user.preferences.peers.count(owner.ordinal))
    fail(cudaErrorNotSupported,
         "a GPU can use another's pool only after cudaDeviceEnablePeerAccess");
}

Context& deviceAt(const cudaMemLocation& location) {
  require(location.type == cudaMemLocationTypeDevice);
  return Context::at(location.id);
}

}  // namespace

void MallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  std::shared_ptr<Stream> found = findStream(stream);
  allocate(pointer, bytes, *pools::of(found->context).current, *found);
}

void MallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  allocate(pointer, bytes, *handles().find(pool), *findStream(stream));
}

void FreeAsync(void* pointer, cudaStream_t stream) {
  std::shared_ptr<Stream> found = findStream(stream);
  if (!pointer) return;
  if (found->isCapturing()) return capture::add(*found, graph::freeWork(pointer));
  if (!pools::isLent(pointer)) return Free(pointer);
  pools::recall(pointer)->noteLastUse(*found);
}

void DeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  given(pool) = handles().of(pools::of(Context::at(device)).initial);
}

void DeviceGetMemPool(cudaMemPool_t* pool, int device) {
  given(pool) = handles().of(pools::of(Context::at(device)).current);
}

void DeviceSetMemPool(int device, cudaMemPool_t pool) {
  std::shared_ptr<MemoryPool> found = handles().find(pool);
  require(&found->context == &Context::at(device) && found->kind == MemoryKind::Device);
  pools::makeCurrent(found);
}

void MemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  bool isManaged = given(properties).allocType == cudaMemAllocationTypeManaged;
  bool onDevice = properties->location.type == cudaMemLocationTypeDevice;
  require(pool && (isManaged || (properties->allocType == cudaMemAllocationTypePinned &&
                                 properties->location.type != cudaMemLocationTypeInvalid)));
  if (properties->handleTypes != cudaMemHandleTypeNone)
    fail(cudaErrorNotSupported, "memory pools cannot be shared between processes");
  MemoryKind kind = isManaged  ? MemoryKind::Managed
                    : onDevice ? MemoryKind::Device
                               : MemoryKind::Pinned;
  Context& context = onDevice ? deviceAt(properties->location) : Context::current();
  *pool = handles().of(MemoryPool::create(context, kind, properties->maxSize));
}

void MemPoolDestroy(cudaMemPool_t pool) {
  std::shared_ptr<MemoryPool> found = handles().find(pool);
  pools::Standard standard = pools::of(found->context);
  require(found != standard.initial);
  if (found == standard.current) pools::makeCurrent(standard.initial);
  handles().remove(pool);
  found->withAccounts([](MemoryPool::Accounts& accounts) { accounts.threshold = 0; });
  found->trimTo(0);
}

void MemPoolTrimTo(cudaMemPool_t pool, size_t bytesToKeep) {
  handles().find(pool)->trimTo(bytesToKeep);
}

void MemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  getAttribute(*handles().find(pool), attribute, value);
}

void MemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  setAttribute(*handles().find(pool), attribute, value);
}

void MemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool, cudaMemLocation* location) {
  std::shared_ptr<MemoryPool> found = handles().find(pool);
  Context& user = deviceAt(given(location));
  given(flags) = &user == &found->context
                     ? cudaMemAccessFlagsProtReadWrite
                     : found->withAccounts([&](auto& each) { return each.rights[user.ordinal]; });
}

void MemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* rights, size_t count) {
  std::shared_ptr<MemoryPool> found = handles().find(pool);
  for (size_t i = 0; i < count; i++) {
    const auto& [location, flags] = (&given(rights))[i];
    Context& user = deviceAt(location);
    bool isOwner = &user == &found->context;
    require(!isOwner || flags == cudaMemAccessFlagsProtReadWrite, cudaErrorInvalidDevice);
    if (!isOwner && flags && found->kind == MemoryKind::Device) requireReach(user, found->context);
    found->withAccounts([&, granted = flags](auto& each) { each.rights[user.ordinal] = granted; });
  }
}

void DeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  getAttribute(*pools::of(Context::at(device)).graphs, poolAttribute(attribute), value);
}

void DeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  setAttribute(*pools::of(Context::at(device)).graphs, poolAttribute(attribute), value);
}

void DeviceGraphMemTrim(int device) { pools::of(Context::at(device)).graphs->trimTo(0); }

}  // namespace anywarp::api
