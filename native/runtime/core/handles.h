// Maps the opaque handles that programs hold to the objects behind them.
#pragma once

#include <memory>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>

#include "core/status.h"

namespace anywarp {

// For a table of objects that remove their own handles when they are destroyed.
template <class Object>
std::shared_ptr<Object> unowned(Object* object) {
  return {std::shared_ptr<void>(), object};
}

// Handles are serial numbers, so none is ever valid twice.
template <class Handle, class Object, cudaError_t kInvalid = cudaErrorInvalidResourceHandle>
class HandleTable {
 public:
  Handle add(std::shared_ptr<Object> object) {
    std::unique_lock lock(mutex_);
    auto handle = reinterpret_cast<Handle>(next_ += 16);
    objects_.emplace(handle, std::move(object));
    return handle;
  }

  std::shared_ptr<Object> find(Handle handle) {
    std::shared_lock lock(mutex_);
    auto found = objects_.find(handle);
    require(found != objects_.end(), kInvalid);
    return found->second;
  }

  std::shared_ptr<Object> remove(Handle handle) {
    std::unique_lock lock(mutex_);
    auto node = objects_.extract(handle);
    require(!node.empty(), kInvalid);
    return std::move(node.mapped());
  }

  template <class Predicate>
  void removeIf(Predicate unwanted) {
    std::unique_lock lock(mutex_);
    for (auto at = objects_.begin(); at != objects_.end();)
      at = unwanted(*at->second) ? objects_.erase(at) : std::next(at);
  }

 private:
  std::shared_mutex mutex_;
  std::unordered_map<Handle, std::shared_ptr<Object>> objects_;
  uintptr_t next_ = 0x1000;
};

}  // namespace anywarp
