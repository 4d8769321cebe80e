#pragma once

#include "core/device.h"

namespace anywarp::vortex {

// Throws std::runtime_error if the driver cannot be used.
std::vector<std::unique_ptr<Device>> openDevices();

}  // namespace anywarp::vortex
