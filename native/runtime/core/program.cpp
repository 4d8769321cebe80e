#include "core/program.h"

#include <cstring>

#include "core/memory.h"
#include "core/nested_launches.h"
#include "core/stage2.h"

namespace anywarp {
namespace {

struct AllPrograms {
  std::mutex mutex;
  std::deque<Program> programs;
};

AllPrograms& all() {
  static AllPrograms& instance = *new AllPrograms;
  return instance;
}

char* allocateVariable(Context& context, const VariableDescription& variable, void* managed) {
  size_t bytes = std::max<size_t>(variable.bytes, 1);
  MemoryKind kind = managed ? MemoryKind::Registered : MemoryKind::Device;
  if (managed) {
    // Devices share a managed variable, so the first to load it has registered it.
    if (auto known = memory::find(managed)) return known->onDevice;
    char* onDevice = static_cast<char*>(context.device.registerHost(managed, bytes));
    memory::track({static_cast<char*>(managed), bytes, kind, &context, 0, onDevice, true});
    return onDevice;
  }
  size_t slack = variable.alignment > 256 ? variable.alignment : 0;
  char* start = static_cast<char*>(context.device.allocate(bytes + slack, kind));
  require(start, cudaErrorMemoryAllocation);
  memory::track({start, bytes + slack, kind, &context, 0, start, true});
  return start + -uintptr_t(start) % variable.alignment;
}

void initialize(Queue& queue, const VariableDescription& variable, char* address,
                const std::vector<void*>& addresses) {
  auto write = [&](size_t offset, const void* from, size_t bytes) {
    std::shared_ptr<char[]> staging(new char[bytes]);
    memcpy(staging.get(), from, bytes);
    queue.submit(Copy{{address + offset}, {staging.get()}, {bytes}, staging});
  };
  // The host has had a managed variable's plain value since start-up, and may have changed it.
  if (!variable.isManaged && variable.bytes) queue.submit(Fill{{address}, {variable.bytes}, 0, 1});
  if (!variable.isManaged && !variable.image.empty())
    write(0, variable.image.data(), variable.image.size());
  for (const auto& relocation : variable.relocations) {
    char* target = static_cast<char*>(addresses[relocation.variable]) + relocation.addend;
    write(relocation.offset, &target, sizeof target);
  }
}

}  // namespace

Program& createProgram() {
  std::lock_guard lock(all().mutex);
  return all().programs.emplace_back();
}

void unloadPrograms(const Context& context) {
  std::lock_guard lock(all().mutex);
  for (Program& program : all().programs) program.unload(context);
}

std::optional<size_t> Program::add(Bundle bundle) {
  std::lock_guard lock(mutex_);
  if (description_) return std::nullopt;
  bundles_.push_back(bundle);
  return bundles_.size() - 1;
}

void Program::placeManaged(const std::string& name, size_t unit, void* onHost) {
  std::lock_guard lock(mutex_);
  managed_.push_back({name, unit, onHost});
}

const Description& Program::description() {
  std::lock_guard lock(mutex_);
  if (failure_) fail(failure_);
  if (description_) return *description_;
  try {
    for (const Bundle& bundle : bundles_) bundle.check();
    Record request = Record().add("request", "describe");
    return description_.emplace(
        stage2::ask(bundles_, request, "cannot load the device code").facts);
  } catch (const Error& error) {
    fail(failure_ = error.code);
  }
}

std::vector<void*> Program::placeVariables(Context& context) {
  const auto& variables = description().variables;
  std::vector<void*> addresses(variables.size());
  for (const Managed& each : managed_)
    addresses[description().variableIndex(each.name, each.unit)] = each.onHost;
  for (size_t i = 0; i < variables.size(); i++)
    addresses[i] = allocateVariable(context, variables[i], addresses[i]);
  if (variables.empty()) return addresses;
  std::unique_ptr<Queue> queue = context.device.createQueue({false, false});
  for (size_t i = 0; i < variables.size(); i++)
    initialize(*queue, variables[i], static_cast<char*>(addresses[i]), addresses);
  queue->synchronize();
  return addresses;
}

Program::Loaded& Program::loadedOn(Context& context) {
  std::lock_guard lock(mutex_);
  if (auto found = loaded_.find(&context); found != loaded_.end()) return found->second;
  std::vector<void*> variables = placeVariables(context);
  Loaded& loaded = loaded_[&context];
  loaded.variables.addresses = std::move(variables);
  for (size_t i = 0; i < description().variables.size(); i++)
    if (const VariableDescription& each = description().variables[i]; each.isSpecialized)
      (loaded.variables.constants[i] = each.image).resize(each.bytes);
  for (size_t i = 0; i < description().variables.size(); i++)
    if (description().variables[i].name == "__anywarp_launch_log")
      loaded.variables.nested =
          std::make_shared<NestedLaunches>(*this, context, variable(context, i));
  for (const KernelDescription& kernel : description().kernels)
    loaded.kernels.emplace_back(*this, context, kernel, loaded.variables);
  const std::vector<size_t>& limits = sharedLimits_[&context];
  for (size_t i = 0; i < limits.size(); i++) loaded.kernels[i].maxDynamicSharedBytes = limits[i];
  return loaded;
}

Kernel& Program::kernel(Context& context, size_t index) { return loadedOn(context).kernels[index]; }

char* Program::variable(Context& context, size_t index) {
  return static_cast<char*>(loadedOn(context).variables.addresses[index]);
}

void Program::setConstant(Context& context, size_t index, const std::string& value) {
  const VariableDescription& described = description().variables[index];
  if (!described.isSpecialized)
    fail(cudaErrorInvalidSymbol, demangle(described.name) + " is not an ANYWARP_CONSTANT");
  require(value.size() == described.bytes);
  Variables& variables = loadedOn(context).variables;
  std::lock_guard lock(variables.mutex);
  if (variables.constants[index] == value) return;
  // The general code reads it from memory, so earlier launches must end first.
  context.synchronize();
  std::unique_ptr<Queue> queue = context.device.createQueue({false, false});
  char* from = const_cast<char*>(value.data());
  queue->submit(Copy{{static_cast<char*>(variables.addresses[index])}, {from}, {value.size()}});
  queue->synchronize();
  variables.constants[index] = value;
}

void Program::discard() {
  for (int ordinal = 0; ordinal < Context::count(); ordinal++) {
    Context& context = Context::at(ordinal);
    std::unique_lock lock(mutex_);
    auto found = loaded_.find(&context);
    if (found == loaded_.end()) continue;
    std::vector<void*> addresses = found->second.variables.addresses;
    lock.unlock();
    context.drain();
    context.device.flushOutput();
    unload(context);
    for (const Managed& each : managed_) addresses.push_back(each.onHost);
    for (void* address : addresses)
      if (auto variable = memory::find(address); variable && variable->context == &context)
        memory::release(*variable);
  }
}

void Program::unload(const Context& context) {
  std::lock_guard lock(mutex_);
  auto found = loaded_.find(&context);
  if (found == loaded_.end()) return;
  std::vector<size_t>& limits = sharedLimits_[&context] = {};
  for (const Kernel& kernel : found->second.kernels) limits.push_back(kernel.maxDynamicSharedBytes);
  loaded_.erase(found);
}

}  // namespace anywarp
