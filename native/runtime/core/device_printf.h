// Formats a device printf on the host.
#pragma once

#include <string>

namespace anywarp {

// `arguments` holds the promoted values, each at its natural alignment, as Clang packs them.
// Returns how many it used, which is what the device's printf returns.
int formatDevicePrintf(std::string& out, const char* format, const char* arguments);

}  // namespace anywarp
