#include "devices/amd/amd_device.h"

#include <utility>

#include "core/status.h"
#include "devices/amd/mailbox.h"
#include "devices/gpu/gpu_device.h"

namespace anywarp::amd {
namespace {

using namespace gpu;

// The values of hipDeviceAttribute_t.
constexpr std::pair<int cudaDeviceProp::*, int> kAttributes[] = {
    {&cudaDeviceProp::ECCEnabled, 0},           {&cudaDeviceProp::clockRate, 5},
    {&cudaDeviceProp::clockInstructionRate, 5}, {&cudaDeviceProp::concurrentManagedAccess, 9},
    {&cudaDeviceProp::cooperativeLaunch, 10},   {&cudaDeviceProp::integrated, 16},
    {&cudaDeviceProp::l2CacheSize, 19},         {&cudaDeviceProp::maxThreadsPerMultiProcessor, 57},
    {&cudaDeviceProp::memoryBusWidth, 59},      {&cudaDeviceProp::memoryClockRate, 60},
    {&cudaDeviceProp::multiProcessorCount, 63}, {&cudaDeviceProp::pciBusID, 67},
    {&cudaDeviceProp::pciDeviceID, 68},         {&cudaDeviceProp::pciDomainID, 69},
};
constexpr int kSharedBytesAttribute = 74;

struct HipDriver : Driver {
  HipDriver()
      : Driver(Vendor::Amd,
               {"libamdhip64.so.7", "libamdhip64.so.6", "/opt/rocm/lib/libamdhip64.so"}) {
    bind(readProperties, "hipGetDevicePropertiesR0600");
    bind(selectDevice, "hipSetDevice");
    bind(resetDevice, "hipDeviceReset");
    bind(enablePeer, "hipDeviceEnablePeerAccess");
    bind(disablePeer, "hipDeviceDisablePeerAccess");
    bind(copyBytes, "hipMemcpyAsync");
    bind(copyRows, "hipMemcpy2DAsync");
    count = start();
  }

  // Such as gfx90a. No attribute gives it, and it is the only text that follows the device's name.
  std::string processorOf(int index) const {
    std::string properties(16 << 10, 0);
    readProperties(properties.data(), index);
    size_t start = properties.find("gfx", sizeof cudaDeviceProp::name);
    if (start == properties.npos) return "unknown";
    return properties.substr(start, strcspn(&properties[start], ":"));
  }

  int count;
  Result (*readProperties)(void*, int);
  Result (*selectDevice)(int);
  Result (*resetDevice)();
  Result (*enablePeer)(int, unsigned);
  Result (*disablePeer)(int);
  Result (*copyBytes)(void*, const void*, size_t, int, StreamHandle);
  Result (*copyRows)(void*, size_t, const void*, size_t, size_t, size_t, int, StreamHandle);
};

class AmdDevice final : public GpuDevice {
 public:
  AmdDevice(const HipDriver& driver, int index)
      : GpuDevice(driver, index), hip_(driver), processor_(driver.processorOf(index)) {
    cudaDeviceProp& p = properties_;
    for (const auto& [field, number] : kAttributes) p.*field = attribute(number);
    p.sharedMemPerBlockOptin = p.sharedMemPerMultiprocessor = p.maxSharedMemoryPerMultiProcessor =
        attribute(kSharedBytesAttribute);
    p.reservedSharedMemPerBlock = 0;
  }

  Record target() const override {
    return Record().add("target", "amd").add("processor", processor_);
  }

  Result activate() const override { return hip_.selectDevice(index); }

  void setPeerAccess(Device& peer, bool enabled) override {
    use();
    check(enabled ? hip_.enablePeer(indexOf(&peer), 0) : hip_.disablePeer(indexOf(&peer)));
  }

  Result copy(const Copy& copy, StreamHandle stream) override {
    const auto [bytes, height, depth] = copy.extent;
    Result result = 0;
    for (size_t z = 0; z < depth && !result; z++) {
      char *to = copy.to.at(0, z), *from = copy.from.at(0, z);
      result = height == 1 ? hip_.copyBytes(to, from, bytes, cudaMemcpyDefault, stream)
                           : hip_.copyRows(to, copy.to.pitch, from, copy.from.pitch, bytes, height,
                                           cudaMemcpyDefault, stream);
    }
    // HIP does not promise to have read pageable memory when it returns.
    return result || !copy.staging ? result : driver.waitForStream(stream);
  }

  // Each kernel is compiled for the widest block that it may get, so its registers always fit.
  ModuleHandle loadModule(const std::string& code, unsigned, const std::string& kernel) override {
    ModuleHandle module;
    if (Result result = use().loadModule(&module, code.data(), 0, nullptr, nullptr))
      fail(cudaError_t(result), "HIP cannot load the kernel " + kernel + ": " + describe(result));
    return module;
  }

  void* services() override {
    std::lock_guard lock(mailboxMutex_);
    if (mailbox_) return mailbox_;
    constexpr unsigned kCoherent = 0x40000000;
    void* memory;
    check(use().allocateHost(&memory, sizeof(Mailbox), kCoherent));
    return mailbox_ = static_cast<Mailbox*>(memset(memory, 0, sizeof(Mailbox)));
  }

  void flushOutput() override {
    std::lock_guard lock(mailboxMutex_);
    if (!mailbox_) return;
    deliver(*mailbox_);
    if (__atomic_exchange_n(&mailbox_->lost, 0, __ATOMIC_RELAXED))
      warn("some of what kernels printed was lost, since the buffer was full");
    noteFault(__atomic_load_n(&mailbox_->fault, __ATOMIC_ACQUIRE));
  }

  void setLimit(cudaLimit limit, size_t value) override {
    if (limit == cudaLimitStackSize) GpuDevice::setLimit(limit, value);
  }

 private:
  Result resetDriver() override {
    std::lock_guard lock(mailboxMutex_);
    if (mailbox_) release(std::exchange(mailbox_, nullptr), MemoryKind::Pinned);
    use();
    return hip_.resetDevice();
  }

  const HipDriver& hip_;
  const std::string processor_;
  std::mutex mailboxMutex_;
  Mailbox* mailbox_ = nullptr;
};

}  // namespace

std::vector<std::unique_ptr<Device>> openDevices() {
  static const HipDriver& driver = *new HipDriver;
  std::vector<std::unique_ptr<Device>> devices;
  for (int index = 0; index < driver.count; index++)
    devices.push_back(std::make_unique<AmdDevice>(driver, index));
  return devices;
}

}  // namespace anywarp::amd
