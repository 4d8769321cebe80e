// What the core must know of the checker, which lives in devices/cpu/check.
#pragma once

#include "core/status.h"

namespace anywarp {

inline bool isChecking() {
  static const bool on = numericSetting("ANYWARP_CHECK", 0, 0, 1);
  return on;
}

// Hears of every error that the runtime prints.
inline void (*errorObserver)(std::string_view message) = nullptr;

}  // namespace anywarp
