// The functions of <anywarp/library_support.h>.
#include <anywarp/library_support.h>

#include <mutex>
#include <set>

#include "api/guard.h"
#include "core/checking.h"
#include "core/context.h"
#include "core/library_call.h"
#include "core/stage2.h"
#include "graph/capture.h"
#include "platform/per_thread.h"

using namespace anywarp;

namespace {

std::string kindOf(const Stream& stream) { return stream.context.device.target().text("target"); }

const char* keptForever(const std::string& text) {
  static std::mutex mutex;
  static auto& kept = *new std::set<std::string>;
  std::lock_guard lock(mutex);
  return kept.insert(text).first->c_str();
}

}  // namespace

ANYWARP_EXPORT cudaError_t anywarpDescribeStream(cudaStream_t handle, const char** kind,
                                                 int* isHostMemory) {
  return guarded([&] {
    std::string name = kindOf(*findStream(handle));
    // The checker sees copies, but not what the host does in place.
    given(isHostMemory) = name.compare(0, 3, "cpu") == 0 && !isChecking();
    given(kind) = keptForever(name);
  });
}

ANYWARP_EXPORT cudaError_t anywarpDescribeDevice(int ordinal, anywarpDeviceTraits* traits) {
  return guarded([&] {
    const Device& device = Context::at(ordinal).device;
    given(traits) = {keptForever(device.target().text("target")), device.hasDoubles(),
                     device.hasWideAtomics()};
  });
}

ANYWARP_EXPORT cudaError_t anywarpEnqueueHostWork(cudaStream_t handle, const char* name,
                                                  cudaError_t (*run)(void*), void* data,
                                                  void (*release)(void*)) {
  return guarded([&] {
    std::shared_ptr<void> owned(data, release);
    std::shared_ptr<Stream> stream = findStream(handle);
    LibraryCall call = {name, [run, owned, device = &stream->context.device] {
                          InCallback marked;
                          if (device->fault) return;
                          if (cudaError_t error = run(owned.get())) device->fault = error;
                        }};
    if (!stream->isCapturing()) return stream->submit(HostCall{std::move(call)});
    auto held = std::make_shared<HostCall>(HostCall{std::move(call)});
    cudaHostFn_t function = [](void* call) { static_cast<HostCall*>(call)->run(); };
    capture::add(*stream, graph::HostWork{{function, held.get()}, held});
  });
}

ANYWARP_EXPORT cudaError_t anywarpCallWithDriverStream(cudaStream_t handle, const char* name,
                                                       void (*submit)(void*, void*), void* data) {
  return guarded([&] {
    std::shared_ptr<Stream> stream = findStream(handle);
    std::string kind = kindOf(*stream);
    require(kind == "nvidia" || kind == "amd", cudaErrorNotSupported);
    stream->submit(HostCall{LibraryCall{name, nullptr, [=](void* on) { submit(data, on); }}});
  });
}

ANYWARP_EXPORT const char* anywarpFindPackageFile(const char* path) {
  std::string& found = platform::perThread<std::string>();
  found.clear();
  guarded([&] { found = stage2::findPackageFile(path); });
  return found.c_str();
}
