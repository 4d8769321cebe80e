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

// What an earlier `ask` or `remember` left in the cache.
std::optional<Artifact> findCached(const std::vector<Bundle>& bundles, Record request);
void remember(const std::vector<Bundle>& bundles, Record request, Record facts);

// A file of a Python package, by its path below site-packages; empty if it is not installed.
std::string findPackageFile(const std::string& path);

}  // namespace anywarp::stage2
