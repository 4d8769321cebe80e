#include <cstring>

#include "core/argument_variants.h"
#include "core/checking.h"
#include "core/profile.h"
#include "core/program.h"
#include "core/stage2.h"

namespace anywarp {
namespace {

// Further block shapes, and values of constants, share the general code.
constexpr size_t kMostVariants = 8;

// The values of ANYWARP_SPECIALIZE.
constexpr long kOff = 0, kGradual = 1, kEager = 2;

bool fits(dim3 size, const int (&limits)[3]) {
  return size.x - 1 < unsigned(limits[0]) && size.y - 1 < unsigned(limits[1]) &&
         size.z - 1 < unsigned(limits[2]);
}

std::string spell(dim3 size) {
  return std::to_string(size.x) + "x" + std::to_string(size.y) + "x" + std::to_string(size.z);
}

}  // namespace

Kernel::Kernel(Program& program, Context& context, const KernelDescription& description,
               Variables& variables)
    : context(context), description(description), program_(program), variables_(variables) {
  // A device that has less refuses the launch itself, and says why.
  size_t limit = commonProperties().sharedMemPerBlock;
  maxDynamicSharedBytes = limit - std::min(limit, description.staticSharedBytes);
}

Kernel::~Kernel() {
  for (const Variant& each : variants_) each.refined->abandon();
}

Launch Kernel::prepare(dim3 grid, dim3 block, size_t sharedBytes, void** arguments,
                       bool cooperative) {
  const cudaDeviceProp& limits = context.device.properties();
  require(fits(grid, limits.maxGridSize) && fits(block, limits.maxThreadsDim));
  require(block.x * block.y * block.z <= description.maxThreads);
  require(sharedBytes <= maxDynamicSharedBytes);
  require(arguments || description.parameters.empty());
  Launch launch = {nullptr, grid, block, sharedBytes, {}, cooperative};
  if (description.launches) launch.nested = variables_.nested.get();
  launch.arguments.resize(description.argumentBytes);
  for (const auto& parameter : description.parameters)
    memcpy(launch.arguments.data() + parameter.offset, *arguments++, parameter.bytes);
  chooseCode(launch);
  if (profile::isOn()) profile::nameCode(launch.code, description.name);
  return launch;
}

void Kernel::chooseCode(Launch& launch) {
  // Programs size a cooperative grid by the occupancy of the general code.
  bool general = launch.cooperative && context.device.limitsRegisters();
  // Code for one block shape may assume that a thread's index along x fits an int.
  general |= uint64_t(launch.grid.x) * launch.block.x > INT32_MAX;
  launch.code = general ? &generalCode() : &codeFor(launch.block, launch.arguments.data());
}

KernelCode& Kernel::codeFor(dim3 block, const char* arguments) {
  static const long level =
      stage2::canCompile() ? numericSetting("ANYWARP_SPECIALIZE", kGradual, kOff, kEager) : kOff;
  if (level == kOff || isChecking()) return generalCode();
  Record known;
  for (size_t index : description.constants) {
    std::lock_guard lock(variables_.mutex);
    known.add(std::to_string(index), variables_.constants[index]);
  }
  std::string constants = known.encode();

  std::unique_lock lock(mutex_);
  for (const Variant& each : variants_)
    if (each.block.x == block.x && each.block.y == block.y && each.block.z == block.z &&
        each.constants == constants)
      return each.suiting(arguments);
  if (variants_.size() == kMostVariants) {
    lock.unlock();
    return generalCode();
  }
  Record request = baseRequest().add("block", spell(block)).add("constants", constants);
  std::unique_ptr<KernelCode> code = compile(request);
  KernelSource source = {program_.bundles(), context, description, variables_.addresses};
  auto refined = std::make_shared<ArgumentVariants>(source, request, level == kEager);
  variants_.push_back({block, constants, std::move(code), refined});
  return variants_.back().suiting(arguments);
}

KernelCode& Kernel::Variant::suiting(const char* arguments) const {
  KernelCode* better = refined->select(arguments);
  return better ? *better : *code;
}

KernelCode& Kernel::generalCode() {
  std::lock_guard lock(mutex_);
  if (!general_) general_ = compile(baseRequest());
  return *general_;
}

Record Kernel::baseRequest() const {
  return context.device.target().add("request", "compile").add("kernel", description.name);
}

std::unique_ptr<KernelCode> Kernel::compile(const Record& request) {
  if (failure_) fail(failure_);
  std::string name = "the kernel " + demangle(description.name), block = request.text("block");
  try {
    Artifact artifact = stage2::ask(program_.bundles(), request, "cannot compile " + name);
    debug(1, name + ", for blocks of " + (block.empty() ? "any shape" : block) + ", " +
                 artifact.facts.text("summary"));
    if (profile::isOn()) profile::describeVariant(description.name, block, artifact.facts);
    return context.device.load(artifact, description, variables_.addresses);
  } catch (const Error& error) {
    fail(failure_ = error.code);
  }
}

}  // namespace anywarp
