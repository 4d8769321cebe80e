// Any OpenCL device that takes SPIR-V and has memory with addresses.
#pragma once

#include "core/device.h"

namespace anywarp::opencl {

std::vector<std::unique_ptr<Device>> openDevices();

}  // namespace anywarp::opencl
