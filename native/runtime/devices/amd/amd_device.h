// AMD GPUs, through the HIP runtime. This has never run on hardware.
#pragma once

#include "core/device.h"

namespace anywarp::amd {

std::vector<std::unique_ptr<Device>> openDevices();

}  // namespace anywarp::amd
