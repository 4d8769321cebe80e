// A kernel that an OpenCL driver has compiled. Its binaries are cached.
#pragma once

#include "devices/batched/batched_device.h"
#include "devices/opencl/api.h"

namespace anywarp::opencl {

class Code final : public batched::DriverCode {
 public:
  Code(const Adapter& adapter, Handle context, const Artifact& artifact, const std::string& name);
  ~Code() override;

  void* ready(const batched::Shape&) override { return this; }

  const bool hasShared;
  // Held from setting its arguments until it is queued.
  std::mutex mutex;
  Handle kernel;

 private:
  Handle program_;
};

}  // namespace anywarp::opencl
