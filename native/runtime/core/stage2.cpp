#include "core/stage2.h"

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <memory>
#include <mutex>
#include <set>
#include <utility>

#include "core/package.h"
#include "core/profile.h"
#include "core/status.h"
#include "platform/system.h"

namespace anywarp::stage2 {
namespace {

namespace fs = std::filesystem;

// This library lies in <packages>/anywarp/_native/lib.
fs::path nativeFolder() { return fs::path(platform::libraryPath()).parent_path().parent_path(); }
fs::path packagesFolder() { return nativeFolder().parent_path().parent_path(); }

std::string firstLine(const fs::path& path) {
  std::string line;
  std::getline(std::ifstream(path), line);
  return line;
}

std::string findPython() {
  if (std::string chosen = setting("ANYWARP_PYTHON"); !chosen.empty()) return chosen;
  if (std::string noted = firstLine(nativeFolder() / "python"); !noted.empty()) return noted;
  // Installed packages lie in <prefix>/lib/python3.x/site-packages.
  fs::path versioned = packagesFolder().parent_path();
  std::string name = versioned.filename();
  if (name.compare(0, 7, "python3") != 0) return "python3";
  fs::path beside = versioned.parent_path().parent_path() / "bin" / name;
  return access(beside.c_str(), X_OK) == 0 ? beside.string() : name;
}

class Server {
 public:
  Record exchange(const std::vector<Bundle>& bundles, Record request) {
    std::lock_guard lock(mutex_);
    // One that was killed while it had nothing to do has lost nothing.
    if (!child_ || owner_ != getpid() || child_->hasHungUp()) start();
    if (programsSent_.insert(request.text("program")).second)
      for (const Bundle& bundle : bundles) request.add("bundle", std::string(bundle.bytes()));
    std::string message = request.encode(), reply(8, 0);
    if (child_->send(encodeLength(message.size()) + message) && child_->receive(reply.data(), 8)) {
      reply.resize(decodeLength(reply.data()));
      if (child_->receive(reply.data(), reply.size())) return Record::decode(reply);
    }
    std::string how = std::exchange(child_, nullptr)->finish();
    throw std::runtime_error("the compiler (run by " + findPython() + ") stopped unexpectedly" +
                             how);
  }

 private:
  void start() {
    programsSent_.clear();
    owner_ = getpid();
    std::string script = nativeFolder() / "runtime" / "start_stage2.py";
    try {
      child_ =
          std::make_unique<platform::Child>(std::vector<std::string>{findPython(), "-P", script});
    } catch (const std::system_error& error) {
      throw std::runtime_error("cannot start " + findPython() + " (" + error.what() +
                               "); set ANYWARP_PYTHON to a Python that has anywarp");
    }
  }

  std::mutex mutex_;
  std::unique_ptr<platform::Child> child_;
  pid_t owner_ = 0;
  std::set<std::string> programsSent_;
};

Record& addProgram(Record& request, const std::vector<Bundle>& bundles) {
  std::string program;
  for (const Bundle& bundle : bundles) program += bundle.identity();
  return request.add("program", program);
}

std::string cacheKey(Record& request) {
  static const std::string& build = *new std::string(firstLine(nativeFolder() / "build-id"));
  return request.add("build", build).encode();
}

void failOnError(const Record& reply, const std::string& subject) {
  const std::string& error = reply.text("error");
  if (error.empty()) return;
  fail(reply.number("no_compiler")   ? cudaErrorJitCompilerNotFound
       : reply.number("unsupported") ? cudaErrorNotSupported
                                     : cudaErrorInvalidPtx,
       subject + ": " + error);
}

}  // namespace

bool canCompile() { return !package::isPackaged(); }

Artifact ask(const std::vector<Bundle>& bundles, Record request, const std::string& subject) {
  addProgram(request, bundles);
  if (!canCompile()) {
    Artifact packaged = package::find(request, subject);
    failOnError(packaged.facts, subject);
    return packaged;
  }

  static Server& server = *new Server;
  std::string key = cacheKey(request);
  if (std::optional<Artifact> cached = cache::find(key)) return *cached;
  platform::FileLock lock = cache::lock(key);
  if (std::optional<Artifact> madeMeanwhile = cache::find(key)) return *madeMeanwhile;

  Record reply;
  try {
    auto started = std::chrono::steady_clock::now();
    reply = server.exchange(bundles, request);
    if (profile::isOn()) profile::noteCompile(request.text("kernel"), started);
  } catch (const std::runtime_error& error) {
    fail(cudaErrorJitCompilerNotFound, subject + ": " + error.what());
  }
  failOnError(reply, subject);
  Artifact artifact{Record::decode(reply.text("facts")), reply.text("code"), ""};
  if (!reply.number("transient")) cache::store(key, artifact);
  return artifact;
}

std::optional<Artifact> findCached(const std::vector<Bundle>& bundles, Record request) {
  return cache::find(cacheKey(addProgram(request, bundles)));
}

void remember(const std::vector<Bundle>& bundles, Record request, Record facts) {
  Artifact artifact = {std::move(facts), "", ""};
  cache::store(cacheKey(addProgram(request, bundles)), artifact);
}

std::string findPackageFile(const std::string& path) {
  fs::path folder = fs::path(platform::libraryPath()).parent_path();
  fs::path near = canCompile() ? packagesFolder() / path : folder / fs::path(path).filename();
  if (access(near.c_str(), R_OK) == 0) return near;
  if (!canCompile()) return "";
  const char* search =
      "import os, sys\n"
      "paths = (os.path.join(each, sys.argv[1]) for each in sys.path)\n"
      "sys.stdout.buffer.write(os.fsencode(next(filter(os.path.isfile, paths), '')))";
  std::string found;
  try {
    platform::Child python({findPython(), "-P", "-c", search, path});
    for (char letter; python.receive(&letter, 1);) found += letter;
  } catch (const std::system_error&) {
  }
  return found;
}

}  // namespace anywarp::stage2
