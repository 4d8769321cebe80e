#include "core/cache.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "core/status.h"

// An entry is the code, a record of the key and the facts, the code's length and a checksum.
// The code comes first so that the loader, debuggers and profilers can open the file as it is.
namespace anywarp::cache {
namespace {

namespace fs = std::filesystem;

constexpr size_t kTrailerBytes = 16;

std::string folder() {
  if (std::string chosen = setting("ANYWARP_CACHE_DIR"); !chosen.empty()) return chosen;
  if (std::string base = setting("XDG_CACHE_HOME"); base[0] == '/') return base + "/anywarp";
  std::string home = setting("HOME");
  return home.empty() ? "" : home + "/.cache/anywarp";
}

// Many systems give each user a group of the same name, and a umask that lets it write.
bool isOwnGroup(gid_t id) {
  std::vector<char> userText(16 << 10), groupText(16 << 10);
  passwd user, *foundUser = nullptr;
  group its, *foundGroup = nullptr;
  getpwuid_r(geteuid(), &user, userText.data(), userText.size(), &foundUser);
  getgrgid_r(id, &its, groupText.data(), groupText.size(), &foundGroup);
  if (!foundUser || !foundGroup) return false;
  for (char** member = its.gr_mem; *member; member++)
    if (strcmp(*member, user.pw_name) != 0) return false;
  return strcmp(its.gr_name, user.pw_name) == 0;
}

bool othersCanWrite(const struct stat& folder, bool stickyIsEnough) {
  if (folder.st_uid != 0 && folder.st_uid != geteuid()) return true;
  if (stickyIsEnough && (folder.st_mode & S_ISVTX)) return false;
  return (folder.st_mode & S_IWOTH) || ((folder.st_mode & S_IWGRP) && !isOwnGroup(folder.st_gid));
}

// The folder of the entries, made if need be; empty if it cannot be made or trusted, since what
// it holds is run. anywarp/cache.py has the same rule, and keeps the cache to its size.
std::string usableFolder() {
  static const fs::path& root = *new fs::path([] {
    std::error_code ignored;
    fs::path path = folder().empty() ? "" : fs::absolute(folder(), ignored);
    return path.has_filename() ? path : path.parent_path();
  }());
  static std::atomic<bool> isExposed{false};
  if (root.empty() || isExposed) return "";
  for (const fs::path& path : {root, root / "kernels"}) {
    struct stat status;
    if (stat(path.c_str(), &status) != 0) {
      std::error_code ignored;
      fs::create_directories(path.parent_path(), ignored);
      mkdir(path.c_str(), 0700);
      if (stat(path.c_str(), &status) != 0) return "";
    }
    if (!othersCanWrite(status, path == root)) continue;
    if (!isExposed.exchange(true))
      warn("the cache is not used, since other users can write to " + path.string() +
           "; set ANYWARP_CACHE_DIR to a folder that only you can change");
    return "";
  }
  return root / "kernels";
}

// The name need not be unique, since the entry holds its whole key.
std::string pathOf(const std::string& key) {
  char name[32];
  snprintf(name, sizeof name, "/%016zx%08x", std::hash<std::string>()(key), checksum(key));
  std::string folder = usableFolder();
  return folder.empty() ? "" : folder + name;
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

std::optional<Artifact> find(const std::string& key) {
  std::optional<Artifact> found = read(pathOf(key), key);
  // Those that were used longest ago are the first to go.
  if (found) utimensat(AT_FDCWD, found->path.c_str(), nullptr, 0);
  return found;
}

platform::FileLock lock(const std::string& key) {
  std::string path = pathOf(key);
  return platform::FileLock(path.empty() ? "" : path + ".lock");
}

void store(const std::string& key, Artifact& artifact) {
  std::string path = pathOf(key);
  if (path.empty()) return;
  std::string bytes = artifact.code +
                      Record().add("key", key).add("facts", artifact.facts.encode()).encode() +
                      encodeLength(artifact.code.size());
  bytes += encodeLength(checksum(bytes));
  std::string temporary = path + ".XXXXXX";
  if (int file = mkostemp(temporary.data(), O_CLOEXEC); file >= 0) {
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
