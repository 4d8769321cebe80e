#include <cstring>

#include "core/program.h"
#include "core/stage2.h"

namespace anywarp {
namespace {

// Further block shapes share the variant that takes any shape.
constexpr size_t kMostShapes = 8;

bool fits(dim3 size, const int (&limits)[3]) {
  return size.x - 1 < unsigned(limits[0]) && size.y - 1 < unsigned(limits[1]) &&
         size.z - 1 < unsigned(limits[2]);
}

std::string spell(dim3 size) {
  return std::to_string(size.x) + "x" + std::to_string(size.y) + "x" + std::to_string(size.z);
}

}  // namespace

Kernel::Kernel(Program& program, Context& context, const KernelDescription& description,
               const std::vector<void*>& variables)
    : context(context), description(description), program_(program), variables_(variables) {
  size_t limit = context.device.properties().sharedMemPerBlock;
  maxDynamicSharedBytes = limit - std::min(limit, description.staticSharedBytes);
}

Launch Kernel::prepare(dim3 grid, dim3 block, size_t sharedBytes, void** arguments) {
  const cudaDeviceProp& limits = context.device.properties();
  require(fits(grid, limits.maxGridSize) && fits(block, limits.maxThreadsDim));
  require(block.x * block.y * block.z <= description.maxThreads);
  require(sharedBytes <= maxDynamicSharedBytes);
  require(arguments || description.parameters.empty());
  Launch launch = {&codeFor(block), grid, block, sharedBytes, {}};
  launch.arguments.resize(description.argumentBytes);
  for (const auto& parameter : description.parameters)
    memcpy(launch.arguments.data() + parameter.offset, *arguments++, parameter.bytes);
  return launch;
}

KernelCode& Kernel::codeFor(dim3 block) {
  static const size_t mostShapes = numericSetting("ANYWARP_SPECIALIZE", 1, 0, 1) * kMostShapes;
  std::lock_guard lock(mutex_);
  for (const auto& [shape, code] : variants_)
    if (shape.x == 0 || (shape.x == block.x && shape.y == block.y && shape.z == block.z))
      return *code;
  if (failure_) fail(failure_);

  Record request = context.device.target().add("request", "compile").add("kernel", description.name);
  bool specialized = variants_.size() < mostShapes && stage2::canCompile();
  if (specialized) request.add("block", spell(block));
  std::string name = "the kernel " + demangle(description.name);
  try {
    Artifact artifact = stage2::ask(program_.bundles(), request, "cannot compile " + name);
    debug(1, name + ", for blocks of " + (specialized ? spell(block) : "any shape") + ", " +
                 artifact.facts.text("summary"));
    variants_.push_back({specialized ? block : dim3(0, 0, 0),
                         context.device.load(artifact, description, variables_)});
  } catch (const Error& error) {
    fail(failure_ = error.code);
  }
  return *variants_.back().code;
}

}  // namespace anywarp
