// A stream's work on the CPU.
#pragma once

#include "core/device.h"

namespace anywarp::cpu {

std::unique_ptr<Queue> createQueue(Device& device);

}  // namespace anywarp::cpu
