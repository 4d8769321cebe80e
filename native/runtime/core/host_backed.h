// Marks a device whose memory is the host's own, so that the host and every other such device
// can use its pointers.
#pragma once

#include "core/device.h"

namespace anywarp {

class HostBacked {
 public:
  virtual ~HostBacked() = default;
};

inline bool isHostBacked(const Device& device) { return dynamic_cast<const HostBacked*>(&device); }

}  // namespace anywarp
