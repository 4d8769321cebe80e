// A stream's work on a batched device.
#pragma once

#include "devices/batched/batched_device.h"

namespace anywarp::batched {

std::unique_ptr<Queue> createQueue(BatchedDevice& device);

// Drivers take themselves apart at exit. While one of these lives, exit waits a little for it;
// after that, making one fails as CUDA's calls do.
class DriverUse {
 public:
  DriverUse();
  DriverUse(const DriverUse&) = delete;
  ~DriverUse();

  static bool isOver();
  // Call whenever a driver may have added exit handlers, since the last added runs first.
  static void precedeExitHandlers();
};

}  // namespace anywarp::batched
