// Records commands into one command buffer, which `finish` submits.
#pragma once

#include "devices/vulkan/memory.h"

namespace anywarp::vulkan {

std::unique_ptr<batched::Channel> openChannel(const batched::BatchedDevice& device,
                                              Adapter& adapter, Memory& memory);

}  // namespace anywarp::vulkan
