#include "devices/nvidia/nvidia_device.h"

#include <cstring>

#include "core/status.h"
#include "devices/gpu/gpu_device.h"

namespace anywarp::nvidia {
namespace {

using namespace gpu;
using ContextHandle = struct OpaqueContext*;

// The first driver that reads PTX 8.0, and the first cards whose threads are scheduled apart.
constexpr int kOldestDriver = 12000, kOldestCard = 70;
constexpr int kMaxRegistersOption = 0, kErrorLogOption = 5, kErrorLogBytesOption = 6;
constexpr int kDynamicSharedAttribute = 8;

// CUDA_MEMCPY3D.
struct VolumeCopy {
  struct Side {
    Side(const Rows& rows, size_t height) : address(rows.start), pitch(rows.pitch), rows(height) {}

    size_t x = 0, y = 0, z = 0, level = 0;
    int memoryType = 4;  // The driver finds out from the address.
    void *host = nullptr, *address, *array = nullptr, *reserved = nullptr;
    size_t pitch, rows;
  };

  Side from, to;
  Extent extent;
};

struct NvidiaDriver : Driver {
  NvidiaDriver() : Driver(Vendor::Nvidia, {"libcuda.so.1"}) {
    requireRecent();
    bind(retainContext, "cuDevicePrimaryCtxRetain");
    bind(resetContext, "cuDevicePrimaryCtxReset_v2");
    bind(currentContext, "cuCtxGetCurrent");
    bind(enterContext, "cuCtxSetCurrent");
    bind(enablePeer, "cuCtxEnablePeerAccess");
    bind(disablePeer, "cuCtxDisablePeerAccess");
    bind(copyBytes, "cuMemcpyAsync");
    bind(copyVolume, "cuMemcpy3DAsync_v2");
    bind(setFunctionAttribute, "cuFuncSetAttribute");
    count = start();
  }

  void requireRecent() {
    Result (*getVersion)(int*);
    bind(getVersion, "cuDriverGetVersion");
    int version = 0;
    if (getVersion(&version) == 0 && version < kOldestDriver)
      throw DeviceUnavailable(cudaErrorInsufficientDriver,
                              "NVIDIA's driver is too old: it supports CUDA " +
                                  std::to_string(version / 1000) + "." +
                                  std::to_string(version % 1000 / 10) +
                                  ", and 12.0 is needed; install release 525 or later",
                              true);
  }

  int count;
  Result (*retainContext)(ContextHandle*, int);
  Result (*resetContext)(int);
  Result (*currentContext)(ContextHandle*);
  Result (*enterContext)(ContextHandle);
  Result (*enablePeer)(ContextHandle, unsigned);
  Result (*disablePeer)(ContextHandle);
  Result (*copyBytes)(void*, const void*, size_t, StreamHandle);
  Result (*copyVolume)(const VolumeCopy*, StreamHandle);
  Result (*setFunctionAttribute)(FunctionHandle, int, int);
};

class NvidiaDevice final : public GpuDevice {
 public:
  NvidiaDevice(const NvidiaDriver& driver, int index) : GpuDevice(driver, index), cuda_(driver) {
    cudaDeviceProp& p = properties_;
#define ANYWARP_READ(name, number, field) p.field = attribute(number);
    ANYWARP_DEVICE_ATTRIBUTES(ANYWARP_READ)
#undef ANYWARP_READ
    card = 10 * p.major + p.minor;
    p.maxSharedMemoryPerMultiProcessor = p.sharedMemPerMultiprocessor;
    p.clockInstructionRate = p.clockRate;
    // Programs were compiled for the common model, and choose their paths by these.
    cudaDeviceProp common = commonProperties();
    for (auto field :
         {&cudaDeviceProp::major, &cudaDeviceProp::minor, &cudaDeviceProp::clusterLaunch,
          &cudaDeviceProp::cooperativeMultiDeviceLaunch, &cudaDeviceProp::memoryPoolsSupported,
          &cudaDeviceProp::ipcEventSupported, &cudaDeviceProp::sparseCudaArraySupported,
          &cudaDeviceProp::deferredMappingCudaArraySupported, &cudaDeviceProp::canFlushRemoteWrites,
          &cudaDeviceProp::hostMemoryPoolsSupported, &cudaDeviceProp::hostNumaMemoryPoolsSupported})
      p.*field = common.*field;
    p.memoryPoolSupportedHandleTypes = common.memoryPoolSupportedHandleTypes;
  }

  Record target() const override {
    return Record().add("target", "nvidia").add("processor", "sm_" + std::to_string(card));
  }

  Result activate() const override {
    ContextHandle current = nullptr;
    if (!context_)
      if (Result result = retain()) return result;
    cuda_.currentContext(&current);
    return current == context_ ? 0 : cuda_.enterContext(context_);
  }

  void setPeerAccess(Device& peer, bool enabled) override {
    auto& other = static_cast<NvidiaDevice&>(peer);
    other.use();
    use();
    Result result =
        enabled ? cuda_.enablePeer(other.context_, 0) : cuda_.disablePeer(other.context_);
    // Another runtime in this process may have done the same.
    if (result != cudaErrorPeerAccessAlreadyEnabled) check(result);
  }

  Result copy(const Copy& copy, StreamHandle stream) override {
    const auto &to = copy.to, &from = copy.from;
    const auto [bytes, height, depth] = copy.extent;
    auto rowsInSlice = [](const Rows& rows) {
      return rows.pitch && rows.slice % rows.pitch == 0 ? rows.slice / rows.pitch : 0;
    };
    if (depth > 1 && rowsInSlice(to) >= height && rowsInSlice(from) >= height) {
      VolumeCopy volume = {{from, rowsInSlice(from)}, {to, rowsInSlice(to)}, copy.extent};
      return cuda_.copyVolume(&volume, stream);
    }
    Result result = 0;
    for (size_t z = 0; z < depth && !result; z++) {
      VolumeCopy plane = {{{from.at(0, z), from.pitch}, height},
                          {{to.at(0, z), to.pitch}, height},
                          {bytes, height}};
      result = height == 1 ? cuda_.copyBytes(to.at(0, z), from.at(0, z), bytes, stream)
                           : cuda_.copyVolume(&plane, stream);
    }
    return result;
  }

  ModuleHandle loadModule(const std::string& code, unsigned mostThreads,
                          const std::string& kernel) override {
    char log[2048] = "";
    size_t registers = mostThreads ? properties_.regsPerBlock / mostThreads : 0;
    int options[] = {kErrorLogOption, kErrorLogBytesOption, kMaxRegistersOption};
    void* values[] = {log, reinterpret_cast<void*>(sizeof log), reinterpret_cast<void*>(registers)};
    ModuleHandle module;
    Result result = use().loadModule(&module, code.c_str(), mostThreads ? 3 : 2, options, values);
    if (result && !noteFault(result))
      reportError("the driver cannot load the kernel " + kernel + ": " + describe(result) +
                  (*log ? ": " + std::string(log, strcspn(log, "\n")) : ""));
    check(result);
    return module;
  }

  Result allowSharedBytes(FunctionHandle function, size_t bytes) override {
    return cuda_.setFunctionAttribute(function, kDynamicSharedAttribute, bytes);
  }

  int card;  // Its true compute capability, such as 90.

 private:
  // The primary context, which any other CUDA runtime in the process shares.
  Result retain() const {
    ContextHandle retained;
    Result result = cuda_.retainContext(&retained, index);
    if (!result) context_ = retained;
    return result;
  }

  Result resetDriver() override {
    return context_.exchange(nullptr) ? cuda_.resetContext(index) : 0;
  }

  const NvidiaDriver& cuda_;
  mutable std::atomic<ContextHandle> context_{nullptr};
};

}  // namespace

std::vector<std::unique_ptr<Device>> openDevices() {
  static const NvidiaDriver& driver = *new NvidiaDriver;
  std::vector<std::unique_ptr<Device>> devices;
  std::string tooOld;
  for (int index = 0; index < driver.count; index++) {
    auto device = std::make_unique<NvidiaDevice>(driver, index);
    if (device->card >= kOldestCard) {
      devices.push_back(std::move(device));
    } else {
      tooOld = device->properties().name;
    }
  }
  if (devices.empty())
    throw DeviceUnavailable(cudaErrorNoDevice,
                            tooOld + " is too old: compute capability 7.0 is needed", true);
  return devices;
}

}  // namespace anywarp::nvidia
