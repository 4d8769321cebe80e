#include "core/registry.h"

#include <cstring>
#include <shared_mutex>
#include <unordered_map>

namespace anywarp::registry {

struct Unit {
  Bundle bundle;
  Program* program;
  size_t number;
  std::vector<std::pair<void*, std::string>> variables;
};

namespace {

constexpr size_t kUnresolved = -1;

struct Entry {
  Entry(Unit& unit, const char* name) : unit(unit), name(name) {}

  Unit& unit;
  std::string name;
  std::atomic<size_t> index{kUnresolved};
};

// Every file that instantiates a template registers the same address; any of them will do.
using Entries = std::unordered_multimap<const void*, Entry>;

struct Registry {
  std::shared_mutex mutex;
  Entries kernels, variables;
  // Device code links within one executable or shared library, as under nvcc.
  std::unordered_map<const void*, Program*> relocatable;
};

Registry& registry() {
  static Registry& instance = *new Registry;
  return instance;
}

void add(Entries& entries, const void* key, Unit& unit, const char* name) {
  std::unique_lock lock(registry().mutex);
  entries.emplace(std::piecewise_construct, std::tie(key), std::tie(unit, name));
}

Entry& resolve(Entries& entries, const void* key, cudaError_t unknown,
               size_t (Description::*lookUp)(const std::string&, size_t) const) {
  std::shared_lock lock(registry().mutex);
  auto found = entries.find(key);
  require(found != entries.end(), unknown);
  Entry& entry = found->second;
  lock.unlock();
  if (entry.index == kUnresolved)
    entry.index = (entry.unit.program->description().*lookUp)(entry.name, entry.unit.number);
  return entry;
}

}  // namespace

Unit* addUnit(Bundle bundle, const void* module) {
  std::unique_lock lock(registry().mutex);
  Program*& open = registry().relocatable[module];
  if (module && open)
    if (std::optional<size_t> number = open->add(bundle))
      return new Unit{bundle, open, *number, {}};
  open = &createProgram();
  return new Unit{bundle, open, *open->add(bundle), {}};
}

Program& programOf(Unit& unit) { return *unit.program; }
const void* placeOf(const Unit& unit) { return unit.bundle.bytes().data(); }

void addKernel(Unit& unit, const void* stub, const char* name) {
  add(registry().kernels, stub, unit, name);
}

void addVariable(Unit& unit, void* shadow, const char* name) {
  add(registry().variables, shadow, unit, name);
  unit.variables.emplace_back(shadow, name);
}

// The host reads managed variables with no call to us, so they need their values before main.
void finishUnit(Unit& unit) {
  if (!unit.bundle.hasManagedVariables()) return;
  Program alone;
  alone.add(unit.bundle);
  const Description& description = alone.description();
  for (const auto& [shadow, name] : unit.variables) {
    const VariableDescription& variable = description.variables[description.variableIndex(name, 0)];
    if (!variable.isManaged) continue;
    memset(shadow, 0, variable.bytes);
    memcpy(shadow, variable.image.data(), variable.image.size());
    unit.program->placeManaged(name, unit.number, shadow);
  }
}

void removeUnit(Unit& unit) {
  std::unique_lock lock(registry().mutex);
  for (Entries* entries : {&registry().kernels, &registry().variables})
    for (auto at = entries->begin(); at != entries->end();)
      at = &at->second.unit == &unit ? entries->erase(at) : std::next(at);
  delete &unit;
}

Kernel& findKernel(const void* stub, Context& context) {
  cudaError_t unknown = stub ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction;
  Entry& entry = resolve(registry().kernels, stub, unknown, &Description::kernelIndex);
  return entry.unit.program->kernel(context, entry.index);
}

Symbol findSymbol(const void* shadow, Context& context) {
  Entry& entry =
      resolve(registry().variables, shadow, cudaErrorInvalidSymbol, &Description::variableIndex);
  Program& program = *entry.unit.program;
  // Kernels that have its value compiled in would miss any other write.
  if (program.description().variables[entry.index].isSpecialized)
    fail(cudaErrorInvalidSymbol, demangle(entry.name) + " is an ANYWARP_CONSTANT, so it has no " +
                                     "address; change it with anywarp::set_constant");
  return {program.variable(context, entry.index),
          program.description().variables[entry.index].bytes};
}

void setConstant(const void* shadow, Context& context, const std::string& value) {
  Entry& entry =
      resolve(registry().variables, shadow, cudaErrorInvalidSymbol, &Description::variableIndex);
  entry.unit.program->setConstant(context, entry.index, value);
}

}  // namespace anywarp::registry
