#include "core/module.h"

#include <charconv>
#include <cstring>
#include <fstream>
#include <iterator>
#include <unordered_set>

namespace anywarp {
namespace {

constexpr std::string_view kTextStart = "// anywarp bundle ", kMagic = "ANYWARP";
constexpr size_t kLongerThanHeader = 64;

std::string checked(std::string bytes) {
  size_t size = bytes.size();
  bytes.append(kLongerThanHeader, 0);
  Bundle bundle(bytes.data());
  if (bundle.bytes().size() > size)
    fail(cudaErrorInvalidKernelImage, "a module's device code is cut short");
  bundle.check();
  return std::string(bundle.bytes());
}

std::string fromHex(std::string_view digits) {
  std::string bytes(digits.size() / 2, 0);
  for (size_t i = 0; i < bytes.size(); i++)
    std::from_chars(&digits[2 * i], &digits[2 * i] + 2, reinterpret_cast<unsigned char&>(bytes[i]),
                    16);
  return bytes;
}

bool isVendorCode(std::string_view text) {
  std::string_view start = text.substr(0, 4);
  return start == "\177ELF" || start == "\x50\xed\x55\xba" || start == "__CL" ||
         text.find(".version") != text.npos;
}

// A kernel may still be compiling in the background when its module goes.
Bundle keptForever(const std::string& bytes) {
  static std::mutex mutex;
  static auto& kept = *new std::unordered_set<std::string>;
  std::lock_guard lock(mutex);
  return Bundle(kept.insert(bytes).first->data());
}

template <class Described>
const void* named(const std::vector<Described>& all, const std::string& name) {
  for (const Described& each : all)
    if (each.name == name) return &each;
  fail(cudaErrorSymbolNotFound);
}

}  // namespace

std::vector<std::string> bundlesIn(const void* image) {
  std::string_view text = &given(static_cast<const char*>(image));
  if (text == kMagic) {
    Bundle(image).check();
    return {std::string(Bundle(image).bytes())};
  }
  std::vector<std::string> bundles;
  for (size_t at = 0; (at = text.find(kTextStart, at)) != text.npos;) {
    at += kTextStart.size();
    bundles.push_back(checked(fromHex(text.substr(at, text.find('\n', at) - at))));
  }
  if (!bundles.empty()) return bundles;
  if (isVendorCode(text))
    fail(cudaErrorNotSupported,
         "a module cannot be a vendor's PTX or machine code; make it with anywarp-nvcc, "
         "anywarp-hipcc or anywarp's NVRTC");
  fail(cudaErrorInvalidKernelImage);
}

std::vector<std::string> bundlesInBytes(const std::string& image) {
  return image.c_str() == kMagic ? std::vector{checked(image)} : bundlesIn(image.c_str());
}

std::vector<std::string> bundlesInFile(const char* path) {
  std::ifstream file(&given(path), std::ios::binary);
  require(file.is_open(), cudaErrorFileNotFound);
  return bundlesInBytes({std::istreambuf_iterator<char>(file), {}});
}

std::string asText(std::string_view bundle) {
  std::string text(kTextStart);
  for (unsigned char byte : bundle)
    for (int digit : {byte >> 4, byte & 15}) text += "0123456789abcdef"[digit];
  return text + "\n";
}

Module::Module(const std::vector<std::string>& bundles) {
  require(!bundles.empty());
  static std::atomic<uintptr_t> modules{0};
  const void* key = reinterpret_cast<const void*>(++modules);
  for (const std::string& bytes : bundles)
    units_.push_back(registry::addUnit(keptForever(bytes), key));
  Program& program = registry::programOf(*units_[0]);
  try {
    program.description();
  } catch (const Error&) {
    forget();
    throw;
  }
  for (const KernelDescription& each : program.description().kernels)
    registry::addKernel(*units_[0], &each, each.name.c_str());
  for (const VariableDescription& each : program.description().variables) {
    registry::addVariable(*units_[0], const_cast<VariableDescription*>(&each), each.name.c_str());
    if (!each.isManaged) continue;
    char* room = managed_.emplace_back(each.bytes + each.alignment).data();
    room += -uintptr_t(room) % each.alignment;
    memcpy(room, each.image.data(), each.image.size());
    program.placeManaged(each.name, 0, room);
  }
}

Module::~Module() {
  registry::programOf(*units_[0]).discard();
  forget();
}

void Module::forget() {
  for (registry::Unit* unit : units_) registry::removeUnit(*unit);
}

const void* Module::kernel(const std::string& name) const {
  return named(registry::programOf(*units_[0]).description().kernels, name);
}

const void* Module::variable(const std::string& name) const {
  return named(registry::programOf(*units_[0]).description().variables, name);
}

}  // namespace anywarp
