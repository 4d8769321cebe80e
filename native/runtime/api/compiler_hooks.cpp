// The calls that Clang puts in a program's start-up code and around each <<< >>>.
#include "api/guard.h"
#include "core/registry.h"
#include "platform/introspection.h"
#include "platform/system.h"

using namespace anywarp;

namespace {

struct EmbeddedCode {
  int magic, version;
  const void* bundle;
};

struct CallConfiguration {
  dim3 grid, block;
  size_t sharedBytes;
  cudaStream_t stream;
};

// A stack, since a launch's arguments may themselves launch kernels. It has no destructor, which
// would run before the static destructors that may still launch.
constexpr int kDeepestNesting = 16;
thread_local CallConfiguration configurations[kDeepestNesting];
thread_local int depth;

}  // namespace

ANYWARP_EXPORT registry::Unit* __cudaRegisterFatBinary(const EmbeddedCode* embedded) {
  return registry::addUnit(Bundle(embedded->bundle));
}

ANYWARP_EXPORT void __cudaRegisterFunction(registry::Unit* unit, const void* stub, char*,
                                           const char* name) {
  registry::addKernel(*unit, stub, name);
}

ANYWARP_EXPORT void __cudaRegisterVar(registry::Unit* unit, void* shadow, char*, const char* name) {
  registry::addVariable(*unit, shadow, name);
}

ANYWARP_EXPORT void __cudaRegisterFatBinaryEnd(registry::Unit* unit) {
  // Going on would let the host read managed variables that never got their values.
  if (!isForkedCopy && guarded([&] { registry::finishUnit(*unit); })) exit(EXIT_FAILURE);
}

// Relocatable code calls this in place of all of the above, and never unregisters.
ANYWARP_EXPORT void __cudaRegisterLinkedBinary(void (*announceSymbols)(registry::Unit*),
                                               const EmbeddedCode* embedded) {
  registry::Unit* unit = registry::addUnit(Bundle(embedded->bundle), platform::pinModule(embedded));
  if (announceSymbols) announceSymbols(unit);
  __cudaRegisterFatBinaryEnd(unit);
}

// The executable's own kernels stay, for the destructors and threads that run while it exits.
ANYWARP_EXPORT void __cudaUnregisterFatBinary(registry::Unit* unit) {
  if (!isForkedCopy && !platform::isInExecutable(registry::placeOf(*unit)))
    registry::removeUnit(*unit);
}

ANYWARP_EXPORT unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes,
                                                    cudaStream_t stream) {
  // An exception among a launch's arguments leaves an entry behind; the ring forgets it.
  configurations[depth++ % kDeepestNesting] = {grid, block, sharedBytes, stream};
  return cudaSuccess;
}

ANYWARP_EXPORT unsigned __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes,
                                                   cudaStream_t* stream) {
  return guarded([&] {
    *grid = *block = dim3(0, 0, 0);
    *sharedBytes = 0, *stream = nullptr;
    require(depth > 0, cudaErrorMissingConfiguration);
    const CallConfiguration& last = configurations[--depth % kDeepestNesting];
    *grid = last.grid, *block = last.block, *sharedBytes = last.sharedBytes, *stream = last.stream;
  });
}
