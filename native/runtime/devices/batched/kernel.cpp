#include "devices/batched/kernel.h"

#include <algorithm>
#include <cstring>
#include <sstream>

#include "core/status.h"
#include "devices/batched/queue.h"
#include "devices/batched/runner.h"

namespace anywarp::batched {
namespace {

constexpr char kUnreachable[] = "access to the host's memory";

std::string fromHexadecimal(const std::string& digits) {
  auto value = [](char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; };
  std::string bytes(digits.size() / 2, 0);
  for (size_t i = 0; i < bytes.size(); i++)
    bytes[i] = value(digits[2 * i]) << 4 | value(digits[2 * i + 1]);
  return bytes;
}

size_t inWords(size_t bytes) { return (bytes + 3) / 4 * 4; }

}  // namespace

LoadedKernel::LoadedKernel(BatchedDevice& device, const Artifact& artifact,
                           const KernelDescription& description,
                           const std::vector<void*>& variables)
    : name("the kernel " + demangle(description.name)),
      device_(device),
      description_(description),
      facts_(artifact.facts),
      ownSharedBytes_(inWords(facts_.number("shared_bytes")) + facts_.number("scratch_bytes")),
      hasDynamicShared_(facts_.number("dynamic_shared")),
      asRow_(facts_.number("as_row")),
      followsPointers_(facts_.number("follows_pointers")) {
  checkNeeds();
  std::istringstream listed(facts_.text("words"));
  for (size_t offset; listed >> offset;) words.push_back(offset);
  placeConstants(variables);
  code_ = device.build(artifact, name);
  if (const std::string& doubt = facts_.text("warning"); !doubt.empty()) warn(doubt);
}

LoadedKernel::~LoadedKernel() {
  if (DriverUse::isOver()) code_.release();
}

void LoadedKernel::checkNeeds() const {
  auto need = [&](const char* fact, bool isPresent, const char* what) {
    const std::string& where = facts_.text(fact);
    if (!where.empty() && !isPresent) device_.refuse(where + ": " + name, what);
  };
  need("needs_doubles", device_.limits.doubles, "double precision");
  need("needs_wide_atomics", device_.limits.wideAtomics, "atomic operations on 64 bits");
}

void LoadedKernel::placeConstants(const std::vector<void*>& variables) {
  image_ = fromHexadecimal(facts_.text("constants"));
  if (image_.empty()) return;
  constants = device_.reserve(image_.size());
  reached_.push_back(constants.get());
  std::istringstream addressed(facts_.text("addresses")), relocations(facts_.text("relocations"));
  for (size_t index, offset = 0; addressed >> index; offset += sizeof(void*)) {
    if (auto region = device_.find(variables[index]); region && !region->inKernels)
      device_.refuse(name + ", for its __managed__ variable,", kUnreachable);
    memcpy(&image_[offset], &variables[index], sizeof(void*));
    reached_.push_back(variables[index]);
  }
  for (ptrdiff_t offset, target; relocations >> offset >> target;) {
    const char* address = constants.get() + target;
    memcpy(&image_[offset], &address, sizeof address);
  }
  std::shared_ptr<Runner> runner = device_.borrowRunner();
  runner->run(Copy{{constants.get()}, {image_.data()}, {image_.size()}});
  runner->finish();
}

Shape LoadedKernel::shapeOf(const Launch& launch) const {
  const dim3& block = launch.block;
  size_t shared = ownSharedBytes_ + (hasDynamicShared_ ? inWords(launch.sharedBytes) : 0);
  return {asRow_ ? dim3(block.x * block.y * block.z) : block, (shared + 7) / 8 * 8};
}

void LoadedKernel::prepare(Launch& launch) {
  Shape shape = shapeOf(launch);
  if (shape.sharedBytes > device_.limits.sharedBytes)
    device_.refuse(name, std::to_string(shape.sharedBytes) + " bytes of shared memory");
  if (unsigned threads = shape.block.x * shape.block.y * shape.block.z;
      threads > device_.limits.blockThreads)
    device_.refuse(name, "blocks of " + std::to_string(threads) + " threads");
  for (const auto& parameter : description_.parameters) {
    // A struct may hold pointers too.
    for (size_t at = 0; parameter.kind != "integer" && at + 8 <= parameter.bytes; at += 8) {
      char *pointer, *place = &launch.arguments[parameter.offset + at];
      memcpy(&pointer, place, sizeof pointer);
      std::optional<Region> region = device_.find(pointer);
      if (!region || region->inKernels == region->start) continue;
      if (!region->inKernels) device_.refuse(name, kUnreachable);
      pointer = region->inKernels + (pointer - region->start);
      memcpy(place, &pointer, sizeof pointer);
    }
  }
  DriverUse use;
  code_->ready(shape);
}

Dispatch LoadedKernel::dispatch(const Launch& launch) {
  Shape shape = shapeOf(launch);
  Dispatch dispatch = {code_->ready(shape), launch.grid, shape, {}, reached_, followsPointers_};
  for (size_t at = 0; at + sizeof(void*) <= launch.arguments.size(); at += sizeof(void*))
    memcpy(&dispatch.reached.emplace_back(), &launch.arguments[at], sizeof(void*));
  return dispatch;
}

bool LoadedKernel::reads(size_t offset) const {
  return std::binary_search(words.begin(), words.end(), offset);
}

const char* LoadedKernel::constantText(const char* onDevice) const {
  size_t offset = uintptr_t(onDevice) - uintptr_t(constants.get());
  return offset < image_.size() ? &image_[offset] : nullptr;
}

}  // namespace anywarp::batched
