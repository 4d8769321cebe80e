// The HostCall of a numerical library.
#pragma once

#include <string>

#include "core/command.h"

namespace anywarp {

struct LibraryCall {
  std::string name;
  std::function<void()> run;
  // If set, a GPU's queue calls this at once in place of `run`.
  std::function<void(void* driverStream)> submit = nullptr;

  void operator()() const { run(); }

  static const LibraryCall* in(const HostCall& call) { return call.run.target<LibraryCall>(); }
};

}  // namespace anywarp
