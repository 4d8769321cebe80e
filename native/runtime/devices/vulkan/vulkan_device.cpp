#include "devices/vulkan/vulkan_device.h"

#include "devices/vulkan/channel.h"
#include "devices/vulkan/pipelines.h"

namespace anywarp::vulkan {
namespace {

using namespace batched;

constexpr uint32_t kNvidia = 4, kLavapipe = 13;

class VulkanDevice final : public BatchedDevice {
 public:
  explicit VulkanDevice(Handle physical)
      : BatchedDevice("vulkan"), adapter_(physical), memory_(adapter_) {
    constexpr uint32_t kCpu = 4;
    Adapter& has = adapter_;
    isHardware = has.type != kCpu;
    sharesMemory_ = memory_.importsHostMemory;
    limits = {has.sharedBytes, has.blockThreads, has.gridWidth, has.want({kDoubles}),
              has.want({kWideAtomics, kWideSharedAtomics})};
    if (offer("warps", hasWarps())) offer("reconvergence", has.want({kReconvergence}));
    offer("float-atomics", has.want({floatAtomic(1), floatAtomic(5)}));
    offer("double-atomics", has.want({floatAtomic(3), floatAtomic(7)}));
    offer("shared-layout", has.want({sharedLayout(0), sharedLayout(2), sharedLayout(3)}));
    offer("clock", has.want({kClock}));
    offer("many-words", has.pushBytes >= 256);
    // NVIDIA's driver does not advertise this, yet obeys it in all but multiply-adds.
    keepsSubnormals =
        offer("subnormals", has.keepsSubnormals || has.driver == kNvidia) && has.keepsSubnormals;
    // Only where speed is not the point.
    keepsSubnormals |= offer("soft-subnormals", !keepsSubnormals && !isHardware && limits.doubles &&
                                                    !isHidden("doubles"));
    // Vulkan promises none of these and has no way to ask, so they are known by driver.
    bool isRecentLavapipe = has.driver == kLavapipe && has.driverVersion >= (26 << 22 | 2 << 12);
    offer("fused-multiply-add", has.driver == kNvidia || isRecentLavapipe);
    offer("ordered-zeros", has.driver == kNvidia);
    offer("exact-division", has.driver == kLavapipe);
    offer("skips-loads", has.driver != kLavapipe);
    offer("endless-loops", has.driver != kLavapipe || isRecentLavapipe);
    properties_.totalGlobalMem = memory_.deviceBytes();
    properties_.multiProcessorCount = multiprocessors();
    properties_.concurrentKernels = 0;
    settle(has.name);
  }

  std::unique_ptr<Channel> openChannel() override {
    return vulkan::openChannel(*this, adapter_, memory_);
  }

  std::unique_ptr<DriverCode> build(const Artifact& artifact, const std::string& name) override {
    return std::make_unique<Pipelines>(adapter_, memory_.shift(), artifact, name);
  }

 private:
  bool hasWarps() {
    constexpr uint32_t kSizes = 1000225000, kSubgroups = 1000094000, kBallotAndShuffle = 0x8 | 0x10;
    // Lavapipe can be made to claim 32 lanes, but has 16 at most.
    if (adapter_.driver == kLavapipe || !adapter_.want({sizeControl(0), sizeControl(1)}))
      return false;
    const auto [least, most, groups, stages] = first<4>(adapter_.properties(kSizes));
    uint32_t operations = adapter_.properties(kSubgroups).values[2];
    return least <= 32 && 32 <= most && 32 * groups >= adapter_.blockThreads &&
           stages & kComputeStage && (operations & kBallotAndShuffle) == kBallotAndShuffle;
  }

  template <size_t N>
  static std::array<uint32_t, N> first(const Numbers& numbers) {
    std::array<uint32_t, N> values;
    std::copy_n(numbers.values, N, values.begin());
    return values;
  }

  // Programs size their grids by it, so a guess only affects speed.
  int multiprocessors() {
    constexpr uint32_t kNvidiaProperties = 1000154001, kTypical = 32;
    if (!isHardware) return platform::usableCores();
    return adapter_.want("VK_NV_shader_sm_builtins")
               ? adapter_.properties(kNvidiaProperties).values[0]
               : kTypical;
  }

  std::optional<Region> obtain(size_t bytes, MemoryKind kind) override {
    return memory_.obtain(bytes, kind);
  }
  Region adopt(char* start, size_t bytes) override { return memory_.adopt(start, bytes); }

  Adapter adapter_;
  Memory memory_;
};

Handle createInstance() {
  ApplicationInfo application;
  application.apiVersion = 1 << 22 | 2 << 12;
  InstanceInfo info;
  info.application = &application;
  Handle instance;
  if (vk().CreateInstance(&info, nullptr, &instance))
    throw std::runtime_error("no Vulkan driver is installed");
  return instance;
}

}  // namespace

std::vector<std::unique_ptr<Device>> openDevices() {
  static const Handle instance = createInstance();
  Handle physical[32];
  uint32_t count = std::size(physical);
  if (vk().EnumeratePhysicalDevices(instance, &count, physical) < 0) count = 0;
  return usableAmong(count, "Vulkan",
                     [&](size_t index) { return std::make_unique<VulkanDevice>(physical[index]); });
}

}  // namespace anywarp::vulkan
