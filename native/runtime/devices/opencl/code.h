// A kernel that an OpenCL driver has compiled. Its binaries are cached.
#pragma once

#include "devices/opencl/api.h"
#include "devices/spirv/spirv_device.h"

namespace anywarp::opencl {

class Code final : public spirv::DriverCode {
 public:
  Code(const Adapter& adapter, Handle context, const Artifact& artifact, const std::string& name);
  ~Code() override;

  void* ready(const spirv::Shape&) override { return this; }

  const bool hasShared;
  // Held from setting its arguments until it is queued.
  std::mutex mutex;
  Handle kernel;

 private:
  Handle program_;
};

}  // namespace anywarp::opencl
