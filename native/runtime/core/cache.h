// Stage 2's results on disk. Nothing here fails: a bad cache only costs time.
#pragma once

#include <optional>
#include <string>

#include "core/record.h"

namespace anywarp {

// One result of stage 2.
struct Artifact {
  Record facts;
  std::string code;
  std::string path;  // A file that starts with `code`, or empty.
};

namespace cache {

std::optional<Artifact> find(const std::string& key);

// Writes the entry atomically, and sets its path if that worked.
void store(const std::string& key, Artifact& artifact);

}  // namespace cache
}  // namespace anywarp
