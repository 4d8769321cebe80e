// Formats a device printf on the host.
#pragma once

#include <functional>
#include <string>

namespace anywarp {

// Says where the host can read the string that a kernel's pointer names.
using FindText = std::function<const char*(const char*)>;

// `arguments` holds the promoted values, each at its natural alignment, as Clang packs them.
// Returns how many it used, which is what the device's printf returns.
int formatDevicePrintf(std::string& out, const char* format, const char* arguments,
                       const FindText& findText = nullptr);

}  // namespace anywarp
