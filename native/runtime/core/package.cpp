#include "core/package.h"

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "core/status.h"
#include "platform/system.h"

namespace anywarp::package {
namespace {

namespace fs = std::filesystem;

// Packaging fills the rest of this array in its copy of the library: the compiler's build id, then
// each `target:processor`, best first. No lost file can therefore make that copy look for Python.
const volatile char kStamp[1024] = "anywarp-package-stamp ";

struct Code {
  std::string target, processor;

  std::string name() const { return processor.empty() ? target : target + ":" + processor; }
};

struct Contents {
  std::string build;
  std::vector<Code> codes;
  fs::path folder;
};

const Contents& contents() {
  static const Contents& instance = *new Contents([] {
    std::string text, word;
    for (const volatile char* letter = kStamp; *letter; letter++) text += *letter;
    std::istringstream words(text);
    Contents read;
    for (words >> word >> read.build; words >> word;)
      read.codes.push_back({word.substr(0, word.find(':')), word.substr(word.find(':') + 1)});
    read.folder = fs::path(platform::libraryPath()).parent_path() / "anywarp-kernels";
    return read;
  }());
  return instance;
}

// An NVIDIA card accepts the PTX of any earlier one.
bool isEarlierCard(const std::string& packaged, const std::string& present) {
  return packaged.compare(0, 3, "sm_") == 0 && present.compare(0, 3, "sm_") == 0 &&
         atoi(&packaged[3]) <= atoi(&present[3]);
}

// SPIR-V for some features runs wherever there are at least those.
bool hasFeatures(const std::string& packaged, const std::string& present) {
  std::istringstream features(packaged);
  for (std::string each; std::getline(features, each, '+');)
    if (("+" + present + "+").find("+" + each + "+") == std::string::npos) return false;
  return true;
}

bool suits(const Code& code, const Record& request) {
  const std::string& wanted = request.text("processor");
  if (code.target != request.text("target")) return false;
  if (!request.text("host").empty()) {
    bool isBaseline = code.processor.find("-v") == std::string::npos;
    return platform::processorSupports(code.processor) &&
           (wanted.empty() || wanted == "native" || wanted == code.processor ||
            (wanted == "baseline" && isBaseline));
  }
  return hasFeatures(code.processor, wanted) || isEarlierCard(code.processor, wanted);
}

const Code& bestCode(const Record& request, const std::string& subject) {
  std::string held;
  for (const Code& code : contents().codes) {
    if (suits(code, request)) return code;
    held += (held.empty() ? "" : ", ") + code.name();
  }
  fail(cudaErrorNoKernelImageForDevice,
       subject + ": this program was packaged for " + held + ", and none of them suits this " +
           Code{request.text("target"), request.text("processor")}.name() + " device");
}

// FNV-1a, in hexadecimal.
std::string fileName(const std::string& key) {
  uint64_t hash = 0xcbf29ce484222325;
  for (unsigned char byte : key) hash = (hash ^ byte) * 0x100000001b3;
  char name[17];
  snprintf(name, sizeof name, "%016llx", static_cast<unsigned long long>(hash));
  return name;
}

}  // namespace

bool isPackaged() { return !contents().build.empty(); }

bool hasTarget(std::string_view target) {
  const std::vector<Code>& codes = contents().codes;
  return std::any_of(codes.begin(), codes.end(), [&](auto& code) { return code.target == target; });
}

bool hasCodeFor(const Record& target) {
  const std::vector<Code>& codes = contents().codes;
  return std::any_of(codes.begin(), codes.end(), [&](auto& code) { return suits(code, target); });
}

Artifact find(const Record& request, const std::string& subject) {
  const std::string& kind = request.text("request");
  if (kind != "describe" && kind != "compile")
    fail(cudaErrorJitCompilerNotFound, subject + ": a packaged program has no compiler");
  Record key = Record().add("build", contents().build).add("program", request.text("program"));
  fs::path folder = contents().folder / "programs";
  if (kind == "compile") {
    const Code& code = bestCode(request, subject);
    debug(1, "using the code packaged for " + code.name());
    key.add("kernel", request.text("kernel")).add("target", code.target);
    key.add("processor", code.processor);
    folder = contents().folder / code.target / code.processor;
  }
  std::string path = folder / fileName(key.encode());
  if (std::optional<Artifact> found = cache::read(path, key.encode())) return *found;
  std::error_code ignored;
  if (fs::exists(path, ignored))
    fail(cudaErrorInvalidKernelImage,
         subject + ": " + path + " is damaged or unreadable; copy the packaged folder again");
  fail(cudaErrorNoKernelImageForDevice,
       subject + ": " + path + " is missing; copy the whole packaged folder, or package again " +
           "with every library that holds kernels");
}

}  // namespace anywarp::package
