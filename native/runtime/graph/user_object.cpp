#include "graph/user_object.h"

#include "core/handles.h"

namespace anywarp::graph {
namespace {

auto& handles() {
  static auto& table = *new HandleTable<cudaUserObject_t, UserObject, cudaErrorInvalidValue>;
  return table;
}

}  // namespace

UserObject::UserObject(void* data, cudaHostFn_t destroy)
    : handle(handles().add(unowned(this))), data_(data), destroy_(destroy) {}

UserObject::~UserObject() {
  handles().remove(handle);
  destroy_(data_);
}

void UserObject::retain(unsigned count) {
  std::lock_guard lock(mutex_);
  require(count > 0);
  references_ += count;
  whileReferenced_ = shared_from_this();
}

void UserObject::release(unsigned count) {
  std::lock_guard lock(mutex_);
  require(count > 0 && count <= references_);
  if ((references_ -= count) == 0) whileReferenced_ = nullptr;
}

std::shared_ptr<UserObject> findUserObject(cudaUserObject_t handle) {
  return handles().find(handle)->shared_from_this();
}

}  // namespace anywarp::graph
