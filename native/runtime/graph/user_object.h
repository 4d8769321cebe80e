// A program's own resource, destroyed once neither the program nor a graph nor its work holds it.
#pragma once

#include <driver_types.h>

#include <memory>
#include <mutex>

namespace anywarp::graph {

class UserObject : public std::enable_shared_from_this<UserObject> {
 public:
  UserObject(void* data, cudaHostFn_t destroy);
  ~UserObject();

  // These count the program's references. A graph holds a shared_ptr.
  void retain(unsigned count);
  void release(unsigned count);

  const cudaUserObject_t handle;

 private:
  void* data_;
  cudaHostFn_t destroy_;
  std::mutex mutex_;
  uint64_t references_ = 0;
  std::shared_ptr<UserObject> whileReferenced_;
};

std::shared_ptr<UserObject> findUserObject(cudaUserObject_t handle);

}  // namespace anywarp::graph
