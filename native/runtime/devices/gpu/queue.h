// A queue that is one of the driver's streams.
#pragma once

#include "devices/gpu/gpu_device.h"

namespace anywarp::gpu {

// Calls no driver function until the queue is first used.
std::unique_ptr<Queue> createQueue(GpuDevice& device, const QueueOptions& options);

}  // namespace anywarp::gpu
