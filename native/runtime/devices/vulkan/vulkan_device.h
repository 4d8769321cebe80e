// Any Vulkan 1.2 device with buffer device addresses.
#pragma once

#include "core/device.h"

namespace anywarp::vulkan {

std::vector<std::unique_ptr<Device>> openDevices();

}  // namespace anywarp::vulkan
