// Stage 2's results on disk. Nothing here fails: a bad cache only costs time.
#pragma once

#include <optional>
#include <string>

#include "core/record.h"
#include "platform/system.h"

namespace anywarp {

// One result of stage 2.
struct Artifact {
  Record facts;
  std::string code;
  std::string path;  // A file that starts with `code`, or empty.
};

namespace cache {

// The entry in that file, unless it is missing, damaged or another key's.
std::optional<Artifact> read(const std::string& path, const std::string& key);

std::optional<Artifact> find(const std::string& key);

// Waits for any other process that is making the entry, and makes others wait in turn.
platform::FileLock lock(const std::string& key);

// Writes the entry atomically, and sets its path if that worked.
void store(const std::string& key, Artifact& artifact);

}  // namespace cache
}  // namespace anywarp
