#include "core/cache.h"

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "core/status.h"

// An entry is the code, a record of the key and the facts, the code's length and a checksum.
// The code comes first so that the loader, debuggers and profilers can open the file as it is.
namespace anywarp::cache {
namespace {

constexpr size_t kTrailerBytes = 16;

std::string folder() {
  if (std::string chosen = setting("ANYWARP_CACHE_DIR"); !chosen.empty()) return chosen;
  if (std::string base = setting("XDG_CACHE_HOME"); base[0] == '/') return base + "/anywarp";
  std::string home = setting("HOME");
  return home.empty() ? "" : home + "/.cache/anywarp";
}

// The name need not be unique, since the entry holds its whole key.
std::string pathOf(const std::string& key) {
  static const std::string& root = *new std::string([] {
    std::error_code ignored;
    return folder().empty() ? "" : std::filesystem::absolute(folder(), ignored).string();
  }());
  char name[32];
  snprintf(name, sizeof name, "%016zx%08x", std::hash<std::string>()(key), checksum(key));
  return root.empty() ? "" : root + "/kernels/" + name;
}

void makeFolderFor(const std::string& path) {
  std::error_code ignored;
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(), ignored);
}

}  // namespace

std::optional<Artifact> read(const std::string& path, const std::string& key) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  std::ostringstream content;
  content << file.rdbuf();
  const std::string whole = content.str();
  std::string_view bytes = whole;
  if (bytes.size() < kTrailerBytes ||
      checksum(bytes.substr(0, bytes.size() - 8)) != decodeLength(&bytes[bytes.size() - 8])) {
    debug(1, "the cache entry " + path + " is damaged");
    return std::nullopt;
  }
  size_t end = bytes.size() - kTrailerBytes, codeBytes = decodeLength(&bytes[end]);
  Record entry = Record::decode(bytes.substr(codeBytes, end - codeBytes));
  if (entry.text("key") != key) return std::nullopt;
  return Artifact{Record::decode(entry.text("facts")), whole.substr(0, codeBytes), path};
}

std::optional<Artifact> find(const std::string& key) { return read(pathOf(key), key); }

platform::FileLock lock(const std::string& key) {
  std::string path = pathOf(key);
  makeFolderFor(path);
  return platform::FileLock(path.empty() ? "" : path + ".lock");
}

void store(const std::string& key, Artifact& artifact) {
  std::string path = pathOf(key);
  if (path.empty()) return;
  std::string bytes = artifact.code +
                      Record().add("key", key).add("facts", artifact.facts.encode()).encode() +
                      encodeLength(artifact.code.size());
  bytes += encodeLength(checksum(bytes));
  makeFolderFor(path);
  std::string temporary = path + ".XXXXXX";
  if (int file = mkstemp(temporary.data()); file >= 0) {
    bool written = write(file, bytes.data(), bytes.size()) == ssize_t(bytes.size());
    if (close(file) == 0 && written && rename(temporary.c_str(), path.c_str()) == 0) {
      artifact.path = path;
      return;
    }
    unlink(temporary.c_str());
  }
  debug(1, "cannot write " + path + "; the next run will compile again");
}

}  // namespace anywarp::cache
