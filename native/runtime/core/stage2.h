// Asks stage 2 for code: from the cache, else from one Python child kept for the program's life.
#pragma once

#include <vector>

#include "core/bundle.h"
#include "core/cache.h"

namespace anywarp::stage2 {

// False in a folder made by `anywarp package`, which holds only the any-shape code of each kernel.
bool canCompile();

// Answers `request` about the program made of `bundles`. On failure it reports `subject`
// followed by the reason.
Artifact ask(const std::vector<Bundle>& bundles, Record request, const std::string& subject);

}  // namespace anywarp::stage2
