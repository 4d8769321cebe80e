// A driver's loader, opened when the program runs.
#pragma once

#include <dlfcn.h>

#include "core/device.h"

namespace anywarp::batched {

template <class Result, class... Parameters>
using Function = Result (*)(Parameters...);

class Library {
 public:
  Library(const char* file, const std::string& what)
      : file_(file), handle_(dlopen(file, RTLD_NOW | RTLD_LOCAL)) {
    if (!handle_)
      throw DeviceUnavailable(cudaErrorInsufficientDriver,
                              what + " is not installed (" + dlerror() + ")");
  }

  bool has(const char* name) const { return dlsym(handle_, name); }

  template <class Pointer>
  void bind(Pointer& function, const char* name) const {
    if (!(function = reinterpret_cast<Pointer>(dlsym(handle_, name))))
      throw DeviceUnavailable(cudaErrorInsufficientDriver,
                              file_ + " is too old, since it lacks " + name + "; update it");
  }

 private:
  std::string file_;
  void* handle_;
};

}  // namespace anywarp::batched
