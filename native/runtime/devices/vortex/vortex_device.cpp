#include "devices/vortex/vortex_device.h"

#include "core/status.h"
#include "devices/batched/queue.h"
#include "devices/vortex/channel.h"
#include "devices/vortex/launch_abi.h"

namespace anywarp::vortex {
namespace {

struct Hardware {
  Driver driver;
  Memory memory{driver};
};

// What anywarp/targets/vortex/machine.py may be told to do without.
constexpr const char* kOptimisations[] = {"uniformity",  "lane-strides", "selects",
                                          "duplication", "regions",      "warps"};

std::string counted(uint64_t count, const char* thing) {
  return std::to_string(count) + " " + thing + (count == 1 ? "" : "s");
}

class VortexDevice final : public batched::BatchedDevice {
 public:
  explicit VortexDevice(Hardware& hardware)
      : BatchedDevice("vortex"),
        driver_(hardware.driver),
        memory_(hardware.memory),
        stackBytes_(numericSetting(kStackSetting, kUsualStack, kLeastStack, kMostStack) / 16 * 16) {
    if (driver_.warps > kMostHardwareWarps)
      throw std::runtime_error("a core may have " + counted(kMostHardwareWarps, "warp"));
    // Half of what lies above the image's start is left for the image.
    if (driver_.cores * driver_.warps * driver_.lanes * stackBytes_ > (kStackTop - kImageStart) / 2)
      throw std::runtime_error("there is no room for the stacks of so many threads");
    // CUDA's warps of 32 must be whole waves.
    unsigned lanes = 32;
    while (lanes > driver_.lanes) lanes /= 2;
    model_ = "lanes=" + std::to_string(lanes) + "+stack=" + std::to_string(stackBytes_);
    if (has(extension('A'), "atomics")) model_ += "+atomics";
    for (const char* each : kOptimisations)
      if (batched::isHidden(each) || batched::isHidden("all")) model_ += std::string("+no-") + each;

    limits.sharedBytes = driver_.localBytes;
    limits.blockThreads = properties_.maxThreadsPerBlock;
    limits.doubles = driver_.isa & extension('D');
    sharesMemory_ = true;
    properties_.multiProcessorCount = driver_.cores;
    properties_.totalGlobalMem = std::min(driver_.memoryBytes, Memory::kBytes);
    settle(std::string(driver_.report() ? "Vortex simulator, " : "Vortex, ") +
           counted(driver_.warps, "warp") + " of " + counted(driver_.lanes, "lane"));
    properties_.concurrentManagedAccess = properties_.concurrentKernels = 0;
    properties_.canUseHostPointerForRegisteredMem = 0;
  }

  Record target() const override { return Record().add("target", family).add("processor", model_); }

  std::unique_ptr<batched::Channel> openChannel() override {
    return vortex::openChannel(*this, driver_, memory_);
  }

  std::unique_ptr<batched::DriverCode> build(const Artifact& artifact,
                                             const std::string& name) override {
    if (!has(extension('M'), "multiplication"))
      refuse(name, "the instructions of the M extension, such as mul");
    if (!has(extension('F'), "floats")) refuse(name, "the instructions of the F extension");
    if (!has(kZicond, "zicond")) refuse(name, "the instructions czero.eqz and czero.nez (Zicond)");
    if (size_t needed = artifact.facts.number("stack_bytes"); needed > stackBytes_)
      fail(cudaErrorNotSupported, name + " needs a stack of " + std::to_string(needed) +
                                      " bytes, and a thread has " + std::to_string(stackBytes_) +
                                      "; raise " + kStackSetting);
    return std::make_unique<Code>(artifact, name);
  }

 private:
  bool has(uint64_t bits, const char* name) const {
    return driver_.isa & bits && !batched::isHidden(name);
  }

  std::optional<batched::Region> obtain(size_t bytes, MemoryKind kind) override {
    return memory_.obtain(bytes, kind);
  }

  batched::Region adopt(char* start, size_t bytes) override { return memory_.adopt(start, bytes); }

  Driver& driver_;
  Memory& memory_;
  const size_t stackBytes_;
  std::string model_;
};

}  // namespace

std::vector<std::unique_ptr<Device>> openDevices() {
  static Hardware& hardware = *new Hardware;
  batched::DriverUse::precedeExitHandlers();
  std::vector<std::unique_ptr<Device>> devices;
  devices.push_back(std::make_unique<VortexDevice>(hardware));
  return devices;
}

}  // namespace anywarp::vortex
