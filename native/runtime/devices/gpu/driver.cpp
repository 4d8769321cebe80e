#include "devices/gpu/driver.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include "core/device.h"

namespace anywarp::gpu {

Driver::Driver(Vendor vendor, std::initializer_list<const char*> files) : vendor_(vendor) {
  std::string reason;
  for (const char* file : files) {
    file_ = file;
    if ((library_ = dlopen(file, RTLD_NOW | RTLD_LOCAL))) return;
    if (reason.empty()) reason = dlerror();
  }
  const char* missing = vendor == Vendor::Nvidia ? "NVIDIA's driver" : "AMD's HIP runtime";
  throw DeviceUnavailable(cudaErrorInsufficientDriver,
                          std::string(missing) + " is not installed (" + reason + ")");
}

void* Driver::find(const char* name) const {
  if (void* found = dlsym(library_, name)) return found;
  throw DeviceUnavailable(cudaErrorInsufficientDriver,
                          file_ + " is too old, since it lacks " + name + "; update it", true);
}

int Driver::start() {
#define ANYWARP_BIND(name, nvidia, amd, ...) bind(name, vendor_ == Vendor::Nvidia ? #nvidia : #amd);
  ANYWARP_DRIVER_CALLS(ANYWARP_BIND)
#undef ANYWARP_BIND
  int count = 0;
  Result result = init(0);
  if (!result) result = deviceCount(&count);
  if (result && result != cudaErrorNoDevice && result != cudaErrorInvalidDevice)
    throw DeviceUnavailable(cudaError_t(result), file_ + " does not start: " + describe(result),
                            true);
  if (count == 0) throw DeviceUnavailable(cudaErrorNoDevice, file_ + " finds no GPU");
  return count;
}

std::string describe(Result result) {
  return cudaGetErrorString(cudaError_t(result)) + (" (error " + std::to_string(result) + ")");
}

}  // namespace anywarp::gpu
