// What anywarp's own commands and its Python API ask of the runtime.
#include <cstring>

#include "api/guard.h"
#include "core/context.h"
#include "core/launch.h"
#include "core/registry.h"
#include "entries.h"

using namespace anywarp;

// Each text that these return stays valid until the thread's next call.

ANYWARP_EXPORT const char* anywarpListDevices() {
  thread_local std::string lines;
  guarded([] { lines = listAllDevices(); });
  return lines.c_str();
}

ANYWARP_EXPORT const char* anywarpTakeMessage() {
  thread_local std::string message;
  return (message = takeLastErrorText()).c_str();
}

// An empty selector means the default device.
ANYWARP_EXPORT cudaError_t anywarpOpenDevice(const char* selector, int* ordinal, const char** kind,
                                             const char** name) {
  thread_local std::string target;
  return guarded([&] {
    Context& context =
        *selector ? Context::adopt(std::move(openDevices(selector).front())) : Context::at(0);
    *ordinal = context.ordinal;
    *kind = (target = context.device.target().text("target")).c_str();
    *name = context.device.properties().name;
  });
}

ANYWARP_EXPORT int anywarpHasFaulted(int ordinal) {
  return Context::at(ordinal).device.fault != cudaSuccess;
}

// A launch in one block of bytes, since each argument of a call from Python costs time.
struct __attribute__((packed)) PackedLaunch {
  const void* function;
  cudaStream_t stream;
  int device;
  unsigned grid[3], block[3], sharedBytes;
  int waits, argumentBytes;
};

ANYWARP_EXPORT cudaError_t anywarpLaunchPacked(char* bytes) {
  return guarded([&] {
    PackedLaunch launch;
    memcpy(&launch, bytes, sizeof launch);
    Context::select(launch.device);
    Kernel& kernel = registry::findKernel(launch.function, Context::current());
    LaunchShape shape = {{launch.grid[0], launch.grid[1], launch.grid[2]},
                         {launch.block[0], launch.block[1], launch.block[2]},
                         launch.sharedBytes};
    auto arguments = unpackArguments(kernel, bytes + sizeof launch, launch.argumentBytes);
    submitLaunch(launch.function, shape, arguments.data(), launch.stream);
    if (launch.waits) api::StreamSynchronize(launch.stream);
  });
}
