// Records commands into one command buffer, which `finish` submits.
#pragma once

#include "devices/vulkan/memory.h"

namespace anywarp::vulkan {

std::unique_ptr<spirv::Channel> openChannel(const spirv::SpirvDevice& device, Adapter& adapter,
                                            Memory& memory);

}  // namespace anywarp::vulkan
