// NVIDIA GPUs, through the driver alone.
#pragma once

#include "core/device.h"

namespace anywarp::nvidia {

std::vector<std::unique_ptr<Device>> openDevices();

}  // namespace anywarp::nvidia
