#include "devices/cpu/check/checker.h"

#include <unistd.h>

#include <cstdio>
#include <map>

#include "core/memory.h"
#include "devices/cpu/check/regions.h"
#include "platform/introspection.h"

namespace anywarp::cpu::check {
namespace {

pid_t checkedProcess = 0;
std::atomic<bool> hasKernels{false}, someKernelSpins{false};

Region* usableRegion(const char* address) {
  Region* region = regions::find(address);
  return region && region->holds(address, 1) ? region : nullptr;
}

void initialize(Rows& rows, const Extent& extent) {
  Region* region = usableRegion(rows.start);
  if (!region || !region->holds(rows.start, extent.spanIn(rows))) return;
  for (size_t z = 0; z < extent.depth; z++)
    for (size_t y = 0; y < extent.height; y++)
      region->shadow.markWrittenByHost(rows.at(y, z) - region->start, extent.bytes);
  rows.start = region->real + (rows.start - region->start);
}

void reportLeaks() {
  std::map<const HostTrace*, std::vector<const Region*>> leaks;
  regions::forEach([&](const Region& region) {
    std::optional<memory::Allocation> live = memory::find(region.start);
    if (live && !live->isVariable && !live->isPooled && region.allocated.host)
      leaks[region.allocated.host].push_back(&region);
  });
  for (const auto& [trace, leaked] : leaks) {
    size_t bytes = 0;
    for (const Region* region : leaked) bytes += region->bytes;
    std::string amount = counted(bytes, "byte") + " in " + counted(leaked.size(), "allocation");
    submit({"leak", "leak of " + amount, {"", placeOf(*trace)}}) += leaked.size();
  }
}

// A library's destructor runs after the program's own, which may still free memory.
__attribute__((destructor)) void finish() {
  if (checkedProcess != getpid()) return;
  // A program need not wait for its last kernel, but one that spins might never end.
  for (int i = 0; hasKernels && !someKernelSpins && i < Context::count(); i++) {
    try {
      Context::at(i).synchronize();
    } catch (const Error&) {
    }
  }
  reportLeaks();
  if (!concludeFindings()) return;
  fflush(nullptr);
  _exit(1);
}

}  // namespace

void start() {
  checkedProcess = getpid();
  // A kernel that failed, or never ran, must not pass for one that was found correct.
  errorObserver = [](std::string_view message) {
    submit({"failure", std::string(message), {}}, false)++;
  };
}

const Table& admitKernel(const std::string& text, const void* code, void* const* variables,
                         bool spins) {
  const Table& table = *new Table(text);
  platform::LoadedModule module = platform::moduleAt(code);
  regions::adopt(Region::Code, module.start, module.bytes);
  for (const Object& object : table.objects)
    if (object.kind == Object::Variable)
      regions::rename(variables[object.position], object.describe());
  hasKernels = true;
  if (spins) someKernelSpins = true;
  return table;
}

const char* reachable(const char* address) {
  const Region* region = usableRegion(address);
  return region ? region->real + (address - region->start) : address;
}

Copy reachable(const Copy& copy) {
  Copy real = copy;
  real.from.start = const_cast<char*>(reachable(copy.from.start));
  initialize(real.to, real.extent);
  return real;
}

Fill reachable(const Fill& fill) {
  Fill real = fill;
  initialize(real.to, real.extent);
  return real;
}

void onHostFault(const void* address) {
  const Region* region = regions::find(address);
  if (!region || region->kind != Region::Device) return;
  Finding finding = {
      "device-memory", "the host touches device memory", {"", placeOf(traceHost(true))}};
  region->explain(static_cast<const char*>(address), finding);
  submit(std::move(finding))++;
  concludeFindings();
  fflush(stdout);
  _exit(1);
}

}  // namespace anywarp::cpu::check
