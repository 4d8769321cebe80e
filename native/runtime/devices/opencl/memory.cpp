#include "devices/opencl/memory.h"

namespace anywarp::opencl {
namespace {

using batched::isHidden;
using batched::Region;

constexpr Flags kReadWrite = 1;
enum : uint32_t { kSvmCapabilities = 0x1053, kHostUsm = 0x4190, kDeviceUsm, kSharedUsm };
enum : Flags { kCoarseSvm = 1, kFineSvm = 2, kSystemSvm = 4, kSvmAtomics = 8 };

// Drivers differ in how much alignment they will give.
std::optional<Region> aligned(void* start, size_t bytes, MemoryKind kind,
                              std::shared_ptr<void> handle) {
  if (!start) return std::nullopt;
  char* first = static_cast<char*>(start) + -uintptr_t(start) % kAllocationAlignment;
  return Region{first, bytes, kind, first, std::move(handle)};
}

class Unified final : public Memory {
 public:
  explicit Unified(const Adapter& adapter) : device_(adapter.device) {
    name = "unified shared memory", announcement = 0x4203;
    isSharedWithHost = adapter.number(kHostUsm) && adapter.number(kSharedUsm);
    auto bind = [&](auto& function, const char* called) {
      void* found = cl().GetExtensionFunctionAddressForPlatform(adapter.platform, called);
      function = reinterpret_cast<std::remove_reference_t<decltype(function)>>(found);
    };
    bind(onHost_, "clHostMemAllocINTEL"), bind(onDevice_, "clDeviceMemAllocINTEL");
    bind(shared_, "clSharedMemAllocINTEL"), bind(free_, "clMemBlockingFreeINTEL");
    bind(copy_, "clEnqueueMemcpyINTEL"), bind(fill_, "clEnqueueMemFillINTEL");
  }

  std::optional<Region> obtain(Handle context, size_t bytes, MemoryKind kind) override {
    Status status;
    size_t padded = bytes + kAllocationAlignment;
    auto allocate = kind == MemoryKind::Device ? onDevice_ : shared_;
    void* start = kind == MemoryKind::Pinned
                      ? onHost_(context, nullptr, padded, 0, &status)
                      : allocate(context, device_, nullptr, padded, 0, &status);
    if (!start) return std::nullopt;
    return aligned(start, bytes, kind, {start, [=](void* start) { free_(context, start); }});
  }

  Status copy(Handle queue, char* to, const char* from, size_t bytes) override {
    return copy_(queue, false, to, from, bytes, 0, nullptr, nullptr);
  }

  Status fill(Handle queue, char* to, size_t bytes, const void* pattern, size_t unit) override {
    return fill_(queue, to, pattern, unit, bytes, 0, nullptr, nullptr);
  }

  // Intel's runtime refuses an announcement without this.
  void admit(Handle kernel) override {
    const uint32_t yes = true;
    for (uint32_t indirectAccess : {0x4200, 0x4201, 0x4202})
      cl().SetKernelExecInfo(kernel, indirectAccess, sizeof yes, &yes);
  }

 private:
  Handle device_;
  void* (*onHost_)(Handle, const Flags*, size_t, uint32_t, Status*);
  void* (*onDevice_)(Handle, Handle, const Flags*, size_t, uint32_t, Status*);
  decltype(onDevice_) shared_;
  Status (*free_)(Handle, void*);
  decltype(Api::EnqueueSVMMemcpy) copy_;
  decltype(Api::EnqueueSVMMemFill) fill_;
};

class Virtual final : public Memory {
 public:
  explicit Virtual(Flags capabilities) {
    isSharedWithHost = capabilities & kFineSvm;
    name = isSharedWithHost ? "fine shared virtual memory" : "coarse shared virtual memory";
    announcement = 0x11B6;
    forHost_ = 1 << 10 | (capabilities & kSvmAtomics ? 1 << 11 : 0);
  }

  std::optional<Region> obtain(Handle context, size_t bytes, MemoryKind kind) override {
    Flags flags = kReadWrite | (kind == MemoryKind::Device ? 0 : forHost_);
    void* start = cl().SVMAlloc(context, flags, bytes + kAllocationAlignment, 0);
    if (!start) return std::nullopt;
    return aligned(start, bytes, kind, {start, [=](void* start) { cl().SVMFree(context, start); }});
  }

  Status copy(Handle queue, char* to, const char* from, size_t bytes) override {
    return cl().EnqueueSVMMemcpy(queue, false, to, from, bytes, 0, nullptr, nullptr);
  }

  Status fill(Handle queue, char* to, size_t bytes, const void* pattern, size_t unit) override {
    return cl().EnqueueSVMMemFill(queue, to, pattern, unit, bytes, 0, nullptr, nullptr);
  }

 private:
  Flags forHost_;
};

class Buffers final : public Memory {
 public:
  explicit Buffers(const batched::BatchedDevice& device) : device_(device) {
    name = "buffer device addresses", announcement = 0x5002;
  }

  std::optional<Region> obtain(Handle context, size_t bytes, MemoryKind kind) override {
    constexpr Flags kWithAddress[] = {0x5000, true, 0};
    Status status;
    Handle buffer = cl().CreateBufferWithProperties(context, kWithAddress, kReadWrite,
                                                    bytes + kAllocationAlignment, nullptr, &status);
    if (!buffer) return std::nullopt;
    return aligned(addressOf(buffer), bytes, kind, {buffer, cl().ReleaseMemObject});
  }

  Status copy(Handle queue, char* to, const char* from, size_t bytes) override {
    auto [target, at] = locate(to);
    auto [source, start] = locate(from);
    if (!target)
      return cl().EnqueueReadBuffer(queue, source, false, start, bytes, to, 0, nullptr, nullptr);
    if (!source)
      return cl().EnqueueWriteBuffer(queue, target, false, at, bytes, from, 0, nullptr, nullptr);
    return cl().EnqueueCopyBuffer(queue, source, target, start, at, bytes, 0, nullptr, nullptr);
  }

  Status fill(Handle queue, char* to, size_t bytes, const void* pattern, size_t unit) override {
    auto [target, at] = locate(to);
    return cl().EnqueueFillBuffer(queue, target, pattern, unit, at, bytes, 0, nullptr, nullptr);
  }

  void* nameOf(const Region& region) const override { return addressOf(region.handle.get()); }

 private:
  static char* addressOf(Handle buffer) {
    char* address = nullptr;
    cl().GetMemObjectInfo(buffer, 0x5001, sizeof address, &address, nullptr);
    return address;
  }

  std::pair<Handle, size_t> locate(const char* pointer) const {
    std::optional<Region> region = device_.find(pointer);
    if (!region || region->kind != MemoryKind::Device) return {};
    return {region->handle.get(), pointer - addressOf(region->handle.get())};
  }

  const batched::BatchedDevice& device_;
};

}  // namespace

std::unique_ptr<Memory> Memory::choose(const Adapter& adapter,
                                       const batched::BatchedDevice& device) {
  Flags svm = isHidden("svm") ? 0 : adapter.number(kSvmCapabilities);
  if (isHidden("fine-svm")) svm &= kCoarseSvm;
  std::unique_ptr<Memory> best;
  if (adapter.has("cl_intel_unified_shared_memory") && adapter.number(kDeviceUsm) &&
      !isHidden("usm"))
    best = std::make_unique<Unified>(adapter);
  else if (svm & kCoarseSvm)
    best = std::make_unique<Virtual>(svm);
  else if (adapter.has("cl_ext_buffer_device_address"))
    best = std::make_unique<Buffers>(device);
  if (best) best->reachesAllHostMemory = svm & kSystemSvm;
  return best;
}

}  // namespace anywarp::opencl
