// The kernels of a folder made by `anywarp package`, which stand in for stage 2 there.
// anywarp/packaging/kernels.py is its other half.
#pragma once

#include <string>
#include <string_view>

#include "core/cache.h"

namespace anywarp::package {

// Whether this copy of the runtime belongs to a packaged folder.
bool isPackaged();

// Whether the folder was packaged for that kind of device.
bool hasTarget(std::string_view target);

// Whether it holds code for the very processor that Device::target() describes.
bool hasCodeFor(const Record& target);

// What stage 2 answered to `request` when the folder was made; its facts hold any "error".
// Throws Error, having reported `subject` and the reason.
Artifact find(const Record& request, const std::string& subject);

}  // namespace anywarp::package
