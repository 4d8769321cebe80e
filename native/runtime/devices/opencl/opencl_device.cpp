#include "devices/opencl/opencl_device.h"

#include <cstring>

#include "core/status.h"
#include "devices/batched/queue.h"
#include "devices/opencl/code.h"
#include "devices/opencl/memory.h"

namespace anywarp::opencl {
namespace {

using namespace batched;

enum Question : uint32_t {
  kPlatformName = 0x0902,
  kType = 0x1000,
  kComputeUnits = 0x1002,
  kMostThreads = 0x1004,
  kAddressBits = 0x100D,
  kSinglePrecision = 0x101B,
  kGlobalBytes = 0x101F,
  kLocalBytes = 0x1023,
  kName = 0x102B,
  kDoublePrecision = 0x1032,
  kLanguages = 0x105B,
  kSubGroupSizes = 0x4108,
  kFloatAtomics = 0x4231,
  kDoubleAtomics = 0x4232,
};

class OpenClChannel final : public Channel {
 public:
  OpenClChannel(const BatchedDevice& device, Memory& memory, Handle queue)
      : device_(device), memory_(memory), queue_(queue) {}

  void launch(const Dispatch& dispatch) override {
    Code& code = *static_cast<Code*>(dispatch.code);
    std::lock_guard lock(code.mutex);
    uint32_t index = 0;
    for (const uint64_t& word : dispatch.words)
      check(cl().SetKernelArg(code.kernel, index++, sizeof word, &word), "pass an argument");
    if (code.hasShared)
      check(cl().SetKernelArg(code.kernel, index, std::max<size_t>(dispatch.shape.sharedBytes, 8),
                              nullptr),
            "reserve shared memory");
    announce(code.kernel, dispatch);
    const dim3 &grid = dispatch.grid, &block = dispatch.shape.block;
    const size_t local[] = {block.x, block.y, block.z};
    const size_t global[] = {grid.x * local[0], grid.y * local[1], grid.z * local[2]};
    check(cl().EnqueueNDRangeKernel(queue_, code.kernel, 3, nullptr, global, local, 0, nullptr,
                                    nullptr),
          "launch a kernel");
  }

  void copy(const Copy& copy) override {
    bool onHost = isOnHost(copy.to.start) && isOnHost(copy.from.start);
    if (onHost) finish();
    forEachRow(copy.extent, [&](size_t y, size_t z) {
      char *to = copy.to.at(y, z), *from = copy.from.at(y, z);
      if (onHost)
        memmove(to, from, copy.extent.bytes);
      else if (to != from)
        check(memory_.copy(queue_, to, from, copy.extent.bytes), "copy");
    });
  }

  void fill(const Fill& fill) override {
    if (isOnHost(fill.to.start)) return finish(), fillOnHost(fill);
    forEachRow(fill.extent, [&](size_t y, size_t z) {
      check(memory_.fill(queue_, fill.to.at(y, z), fill.extent.bytes, &fill.value, fill.valueBytes),
            "fill");
    });
  }

  void finish() override { check(cl().Finish(queue_), "finish its work"); }

 private:
  bool isOnHost(const void* pointer) const {
    std::optional<Region> region = device_.find(pointer);
    return !region || region->kind != MemoryKind::Device;
  }

  // Addresses reach a kernel as numbers, so the driver cannot see which memory it will need.
  void announce(Handle kernel, const Dispatch& dispatch) {
    std::vector<const void*> starts;
    auto add = [&](const Region& region) {
      if (region.inKernels && region.handle) starts.push_back(memory_.nameOf(region));
    };
    if (dispatch.followsPointers) {
      for (const Region& region : device_.regions()) add(region);
    } else {
      for (const void* address : dispatch.reached)
        if (std::optional<Region> region = device_.find(address)) add(*region);
    }
    if (!starts.empty())
      check(cl().SetKernelExecInfo(kernel, memory_.announcement, starts.size() * sizeof(void*),
                                   starts.data()),
            "be told of a kernel's memory");
  }

  const BatchedDevice& device_;
  Memory& memory_;
  Handle queue_;
};

class OpenClDevice final : public BatchedDevice {
 public:
  explicit OpenClDevice(const Adapter& adapter)
      : BatchedDevice("opencl"), adapter_(adapter), memory_(Memory::choose(adapter, *this)) {
    constexpr Flags kGpu = 4, kSubnormals = 1, kRoundsCorrectly = 1 << 7, kAdds = 1 << 1 | 1 << 17;
    std::string languages = adapter.text(kLanguages);
    std::string platform = bytesOf(cl().GetPlatformInfo, kPlatformName, adapter.platform).c_str();
    std::string name = adapter.text(kName) + " (" + platform + ")";
    if (languages.find("SPIR-V") == languages.npos)
      throw std::runtime_error(name + " does not take SPIR-V");
    if (!memory_ || adapter.number(kAddressBits) != 64)
      throw std::runtime_error(name + " has no memory with 64-bit addresses");
    Flags precision = adapter.number(kSinglePrecision);
    keepsSubnormals = precision & kSubnormals;
    isHardware = adapter.number(kType) & kGpu;
    sharesMemory_ = memory_->isSharedWithHost;
    limits = {adapter.number(kLocalBytes), adapter.number(kMostThreads), UINT32_MAX,
              adapter.number(kDoublePrecision) != 0, adapter.has("cl_khr_int64_extended_atomics")};
    bool isRecent = offer("wrap-flags", languages.find("SPIR-V_1.4") != languages.npos);
    offer("warps", isRecent && hasWarps());
    offer("float-atomics", (adapter.number(kFloatAtomics) & kAdds) == kAdds);
    offer("double-atomics", (adapter.number(kDoubleAtomics) & kAdds) == kAdds);
    isPocl_ = platform == "Portable Computing Language";
    for (const char* feature : {"keeps-loads", "nested-loops", "whole-warps"})
      offer(feature, !isPocl_);
    offer("exact-division", precision & kRoundsCorrectly);
    offer("quick-doubles", !isHardware && limits.doubles && !isHidden("doubles"));
    for (const char* feature : {"named-atomics", "wide-groups"})
      offer(feature, !isHardware && platform == "Intel(R) OpenCL");
    properties_.totalGlobalMem = adapter.number(kGlobalBytes);
    properties_.multiProcessorCount = adapter.number(kComputeUnits);
    settle(name);
  }

  std::unique_ptr<Channel> openChannel() override {
    Status status;
    Handle queue =
        cl().CreateCommandQueueWithProperties(context(), adapter_.device, nullptr, &status);
    check(status, "create a queue");
    return std::make_unique<OpenClChannel>(*this, *memory_, queue);
  }

  std::unique_ptr<DriverCode> build(const Artifact& artifact, const std::string& name) override {
    auto code = std::make_unique<Code>(adapter_, context(), artifact, name);
    memory_->admit(code->kernel);
    return code;
  }

 private:
  bool hasWarps() const {
    std::string sizes = bytesOf(cl().GetDeviceInfo, kSubGroupSizes, adapter_.device);
    bool hasSize = false;
    for (size_t at = 0; at < sizes.size(); at += sizeof(size_t))
      hasSize |= decodeLength(&sizes[at]) == 32;
    return hasSize && adapter_.has("cl_khr_subgroup_ballot") &&
           adapter_.has("cl_khr_subgroup_shuffle");
  }

  Handle context() {
    std::lock_guard lock(contextMutex_);
    if (context_) return context_;
    // PoCL 7.1's default method silently miscompiles CUB's reductions.
    if (isPocl_) setenv("POCL_WORK_GROUP_METHOD", "cbs", false);
    Status status;
    context_ = cl().CreateContext(nullptr, 1, &adapter_.device, nullptr, nullptr, &status);
    check(status, "create a context");
    debug(1, std::string(properties_.name) + " uses " + memory_->name);
    DriverUse::precedeExitHandlers();
    return context_;
  }

  std::optional<Region> obtain(size_t bytes, MemoryKind kind) override {
    std::optional<Region> region = memory_->obtain(context(), bytes, kind);
    if (region && !isHardware) platform::preferHugePages(region->start, region->bytes);
    return region;
  }

  Region adopt(char* start, size_t bytes) override {
    return {start, bytes, MemoryKind::Registered, memory_->reachesAllHostMemory ? start : nullptr};
  }

  const Adapter adapter_;
  const std::unique_ptr<Memory> memory_;
  std::mutex contextMutex_;
  Handle context_ = nullptr;
  bool isPocl_;
};

template <class List>
std::vector<Handle> listed(List list) {
  uint32_t count = 0;
  if (list(0, nullptr, &count)) return {};
  std::vector<Handle> handles(count);
  list(count, handles.data(), nullptr);
  return handles;
}

}  // namespace

const Api& cl() {
  static const Api& api = *new Api;
  return api;
}

void check(Status status, const char* doing) {
  if (!status) return;
  bool isFull = status >= -6 && status <= -4;
  fail(isFull ? cudaErrorMemoryAllocation : cudaErrorUnknown,
       std::string("OpenCL cannot ") + doing + " (error " + std::to_string(status) + ")");
}

std::vector<std::unique_ptr<Device>> openDevices() {
  constexpr Flags kAllTypes = 0xFFFFFFFF;
  std::vector<Adapter> adapters;
  // PoCL starts its threads here, and keeps all that a block's threads remember on their stacks.
  constexpr size_t kStackBytes = 256 << 20;
  platform::withThreadStacks(kStackBytes, [&] {
    for (Handle platform : listed(cl().GetPlatformIDs)) {
      auto list = [&](auto... rest) { return cl().GetDeviceIDs(platform, kAllTypes, rest...); };
      for (Handle device : listed(list)) adapters.push_back({platform, device});
    }
  });
  return usableAmong(adapters.size(), "OpenCL",
                     [&](size_t index) { return std::make_unique<OpenClDevice>(adapters[index]); });
}

}  // namespace anywarp::opencl
