// Each kernel is a module of its own, and a GPU's constant bank belongs to one module. So a kernel
// reads a mirror of a __constant__ variable, and every write to the variable is repeated there.
#pragma once

#include <atomic>
#include <mutex>
#include <set>
#include <vector>

#include "core/command.h"
#include "devices/gpu/driver.h"

namespace anywarp::gpu {

class GpuDevice;

class ConstantMirrors {
 public:
  struct Mirror {
    char *variable, *copy;
    size_t bytes;
    ModuleHandle owner;
  };

  explicit ConstantMirrors(GpuDevice& device) : device_(device) {}

  // Waits for the device, so that no earlier write is missed.
  void add(const std::vector<Mirror>& mirrors);
  void remove(ModuleHandle owner);
  void clear();

  void afterWrite(const Rows& rows, const Extent& extent, StreamHandle stream);

  // Once the program holds a variable's address, any kernel may write to it.
  void expose(void* variable);
  void beforeLaunch(ModuleHandle owner, StreamHandle stream);

 private:
  void refresh(const Mirror& mirror, size_t from, size_t to, StreamHandle stream);

  GpuDevice& device_;
  std::mutex mutex_;
  std::vector<Mirror> mirrors_;
  std::set<void*> exposed_;
  std::atomic<bool> anyExposed_{false};
};

}  // namespace anywarp::gpu
