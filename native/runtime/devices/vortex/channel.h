// Copies and launches on a Vortex device, which does one thing at a time.
#pragma once

#include "devices/vortex/memory.h"

namespace anywarp::vortex {

struct Code final : batched::DriverCode {
  Code(const Artifact& artifact, const std::string& name);
  void* ready(const batched::Shape&) override { return this; }

  const std::string image, name, symbol;
  const size_t frameBytes;
  // Where each of a dispatch's words belongs.
  std::vector<size_t> offsets;
};

std::unique_ptr<batched::Channel> openChannel(batched::BatchedDevice& device, Driver& driver,
                                              Memory& memory);

}  // namespace anywarp::vortex
