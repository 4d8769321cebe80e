#include "devices/gpu/kernel.h"

#include <alloca.h>

#include <sstream>

#include "core/status.h"

namespace anywarp::gpu {
namespace {

enum FunctionAttribute { kMostThreads = 0, kPrivateBytes = 3, kRegisters = 4, kDynamicShared = 8 };

// Stage 2 gives these names, in anywarp/passes/module_variables.py.
constexpr char kTable[] = "anywarp_addresses", kMirror[] = "anywarp_mirror_";
constexpr int kServices = -1;

}  // namespace

LoadedKernel::LoadedKernel(GpuDevice& device, const Artifact& artifact,
                           const KernelDescription& description,
                           const std::vector<void*>& variables, unsigned mostThreads)
    : device_(device),
      artifact_(artifact),
      description_(description),
      variables_(variables),
      module_(device.loadModule(artifact.code, mostThreads, demangle(description.name))) {
  device.check(
      device.driver.findFunction(&function_, module_, artifact.facts.text("entry").c_str()));
  mostThreads_ = attribute(kMostThreads);
  allowedSharedBytes_ = attribute(kDynamicShared);
  bindVariables();
  if (const std::string& doubt = artifact.facts.text("warning"); !doubt.empty()) warn(doubt);
}

LoadedKernel::~LoadedKernel() {
  device_.mirrors.remove(module_);
  if (!device_.activate()) device_.driver.unloadModule(module_);
}

int LoadedKernel::attribute(int number) {
  int value;
  device_.check(device_.use().functionAttribute(&value, number, function_));
  return value;
}

void* LoadedKernel::addressOf(const std::string& symbol) {
  void* address;
  size_t bytes;
  device_.check(device_.driver.findVariable(&address, &bytes, module_, symbol.c_str()));
  return address;
}

void LoadedKernel::bindVariables() {
  std::vector<void*> table;
  std::istringstream addressed(artifact_.facts.text("addresses"));
  for (int index; addressed >> index;)
    table.push_back(index == kServices ? device_.services() : variables_[index]);
  if (!table.empty())
    device_.copyNow(addressOf(kTable), table.data(), table.size() * sizeof(void*));

  std::vector<ConstantMirrors::Mirror> mirrors;
  std::istringstream mirrored(artifact_.facts.text("mirrors"));
  for (size_t index, bytes; mirrored >> index >> bytes;) {
    char* copy = static_cast<char*>(addressOf(kMirror + std::to_string(index)));
    mirrors.push_back({static_cast<char*>(variables_[index]), copy, bytes, module_});
  }
  device_.mirrors.add(mirrors);
  hasMirrors_ = !mirrors.empty();
}

void LoadedKernel::allowSharedBytes(size_t bytes) {
  if (bytes <= allowedSharedBytes_) return;
  std::lock_guard lock(mutex_);
  if (bytes <= allowedSharedBytes_) return;
  device_.check(device_.allowSharedBytes(function_, bytes));
  allowedSharedBytes_ = bytes;
}

// Our code may need more registers than nvcc's did, and that must not fail a launch.
LoadedKernel& LoadedKernel::fitting(unsigned threads) {
  if (threads <= mostThreads_) return *this;
  std::lock_guard lock(mutex_);
  if (!withFewerRegisters_)
    withFewerRegisters_ = std::make_unique<LoadedKernel>(device_, artifact_, description_,
                                                         variables_, description_.maxThreads);
  return *withFewerRegisters_;
}

void LoadedKernel::launch(Launch& launch, void* gridCounter, StreamHandle stream) {
  const dim3 &grid = launch.grid, &block = launch.block;
  LoadedKernel& code = fitting(block.x * block.y * block.z);
  code.allowSharedBytes(launch.sharedBytes);
  if (hasMirrors_) device_.mirrors.beforeLaunch(code.module_, stream);

  // A kernel that needs the grid's counter takes it last; the driver ignores it for the others.
  size_t count = description_.parameters.size();
  void** values = static_cast<void**>(alloca((count + 1) * sizeof(void*)));
  for (size_t i = 0; i < count; i++)
    values[i] = launch.arguments.data() + description_.parameters[i].offset;
  values[count] = &gridCounter;

  const Driver& driver = device_.driver;
  device_.check(launch.cooperative
                    ? driver.launchTogether(code.function_, grid.x, grid.y, grid.z, block.x,
                                            block.y, block.z, launch.sharedBytes, stream, values)
                    : driver.launch(code.function_, grid.x, grid.y, grid.z, block.x, block.y,
                                    block.z, launch.sharedBytes, stream, values, nullptr));
}

int LoadedKernel::residentBlocks(int blockSize, size_t sharedBytes) {
  const Driver& driver = device_.use();
  LoadedKernel& code = fitting(blockSize);
  code.allowSharedBytes(sharedBytes);
  int blocks;
  device_.check(driver.residentBlocks(&blocks, code.function_, blockSize, sharedBytes));
  return blocks;
}

void LoadedKernel::describe(cudaFuncAttributes& attributes) {
  attributes.maxThreadsPerBlock = std::min(mostThreads_, description_.maxThreads);
  attributes.numRegs = attribute(kRegisters);
  attributes.localSizeBytes = attribute(kPrivateBytes);
}

}  // namespace anywarp::gpu
