#include "core/module.h"

#include <cstring>

#include "api/jit_options.h"
#include "core/handles.h"
#include "core/launch.h"
#include "entries.h"
#include "platform/per_thread.h"

namespace anywarp::api {
namespace {

auto& modules() {
  static auto& table = *new HandleTable<hipModule_t, Module>;
  return table;
}

void launch(const void* function, const LaunchShape& shape, cudaStream_t stream, void** arguments,
            void** extra) {
  // Unlike the runtime's, these launches take their device from the stream.
  std::shared_ptr<Stream> found = findStream(stream);
  require(function, cudaErrorInvalidResourceHandle);
  EitherArguments either(registry::findKernel(function, found->context), arguments, extra);
  submitLaunch(function, shape, either.addresses(), *found);
}

struct PendingCall {
  LaunchShape shape;
  cudaStream_t stream;
  std::vector<char> arguments;
};

auto& pendingCalls() { return platform::perThread<std::vector<PendingCall>>(); }

PendingCall& pendingCall() {
  require(!pendingCalls().empty(), cudaErrorMissingConfiguration);
  return pendingCalls().back();
}

}  // namespace

void ModuleLoad(hipModule_t* module, const char* path) {
  require(module);
  *module = modules().add(std::make_shared<Module>(bundlesInFile(path)));
}

void ModuleLoadData(hipModule_t* module, const void* image) {
  require(module);
  *module = modules().add(std::make_shared<Module>(bundlesIn(image)));
}

void ModuleLoadDataEx(hipModule_t* module, const void* image, unsigned count, hipJitOption* options,
                      void** values) {
  answerJitOptions(count, options, values);
  ModuleLoadData(module, image);
}

void ModuleUnload(hipModule_t module) {
  InCallback::forbid();
  modules().remove(module);
}

void ModuleGetFunction(cudaFunction_t* function, hipModule_t module, const char* name) {
  GetFuncBySymbol(function, modules().find(module)->kernel(&given(name)));
}

void ModuleGetGlobal(hipDeviceptr_t* address, size_t* bytes, hipModule_t module, const char* name) {
  const void* variable = modules().find(module)->variable(&given(name));
  if (address) GetSymbolAddress(address, variable);
  if (bytes) GetSymbolSize(bytes, variable);
}

void GetFuncBySymbol(cudaFunction_t* function, const void* kernel) {
  registry::findKernel(kernel, Context::selected());
  given(function) = static_cast<cudaFunction_t>(const_cast<void*>(kernel));
}

void FuncGetAttribute(int* value, hipFunction_attribute attribute, cudaFunction_t function) {
  cudaFuncAttributes all;
  FuncGetAttributes(&all, function);
  const int inOrder[] = {all.maxThreadsPerBlock,
                         int(all.sharedSizeBytes),
                         int(all.constSizeBytes),
                         int(all.localSizeBytes),
                         all.numRegs,
                         all.ptxVersion,
                         all.binaryVersion,
                         all.cacheModeCA,
                         all.maxDynamicSharedSizeBytes,
                         all.preferredShmemCarveout};
  require(size_t(attribute) < std::size(inOrder));
  given(value) = inOrder[attribute];
}

void ModuleLaunchKernel(cudaFunction_t function, unsigned gridX, unsigned gridY, unsigned gridZ,
                        unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                        cudaStream_t stream, void** arguments, void** extra) {
  launch(function, {{gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes}, stream,
         arguments, extra);
}

void ModuleLaunchCooperativeKernel(cudaFunction_t function, unsigned gridX, unsigned gridY,
                                   unsigned gridZ, unsigned blockX, unsigned blockY,
                                   unsigned blockZ, unsigned sharedBytes, cudaStream_t stream,
                                   void** arguments) {
  launch(function, {{gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes, true}, stream,
         arguments, nullptr);
}

void ExtModuleLaunchKernel(cudaFunction_t function, unsigned threadsX, unsigned threadsY,
                           unsigned threadsZ, unsigned blockX, unsigned blockY, unsigned blockZ,
                           size_t sharedBytes, cudaStream_t stream, void** arguments, void** extra,
                           cudaEvent_t start, cudaEvent_t stop, unsigned) {
  require(blockX && blockY && blockZ);
  if (threadsX % blockX || threadsY % blockY || threadsZ % blockZ)
    fail(cudaErrorNotSupported, "hipExtModuleLaunchKernel needs a whole number of blocks");
  dim3 grid(threadsX / blockX, threadsY / blockY, threadsZ / blockZ);
  if (start) EventRecord(start, stream);
  launch(function, {grid, {blockX, blockY, blockZ}, sharedBytes}, stream, arguments, extra);
  if (stop) EventRecord(stop, stream);
}

void ModuleOccupancyMaxPotentialBlockSize(int* gridSize, int* blockSize, cudaFunction_t function,
                                          size_t sharedBytes, int limit) {
  Kernel& kernel = registry::findKernel(function, Context::current());
  std::tie(given(gridSize), given(blockSize)) =
      fullestLaunch(kernel, [&](int) { return sharedBytes; }, limit);
}

void ModuleOccupancyMaxPotentialBlockSizeWithFlags(int* gridSize, int* blockSize,
                                                   cudaFunction_t function, size_t sharedBytes,
                                                   int limit, unsigned flags) {
  require(flags <= cudaOccupancyDisableCachingOverride);
  ModuleOccupancyMaxPotentialBlockSize(gridSize, blockSize, function, sharedBytes, limit);
}

void ConfigureCall(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream) {
  pendingCalls().push_back({{grid, block, sharedBytes}, stream, {}});
}

void SetupArgument(const void* argument, size_t bytes, size_t offset) {
  constexpr size_t kMostBytes = 32764;
  std::vector<char>& arguments = pendingCall().arguments;
  require(argument && bytes <= kMostBytes && offset <= kMostBytes - bytes);
  arguments.resize(std::max(arguments.size(), offset + bytes));
  memcpy(arguments.data() + offset, argument, bytes);
}

void LaunchByPtr(const void* kernel) {
  auto [shape, stream, arguments] = std::move(pendingCall());
  pendingCalls().pop_back();
  Kernel& found = registry::findKernel(kernel, Context::current());
  submitLaunch(kernel, shape, unpackArguments(found, arguments.data(), arguments.size()).data(),
               stream);
}

}  // namespace anywarp::api
