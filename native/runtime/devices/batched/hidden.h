// The capabilities that ANYWARP_HIDE tells a device to do without.
#pragma once

#include <string>

namespace anywarp::batched {

// Throws std::runtime_error if the setting has a name that no device knows.
bool isHidden(const std::string& capability);

}  // namespace anywarp::batched
