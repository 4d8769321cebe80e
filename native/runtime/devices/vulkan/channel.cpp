#include "devices/vulkan/channel.h"

#include <cstring>
#include <utility>

namespace anywarp::vulkan {
namespace {

using namespace batched;

constexpr size_t kStagingBytes = 8 << 20;
enum : Flags { kShaders = 0x800, kTransfers = 0x1000, kHost = 0x4000 };
enum : Flags { kReads = 0x8000, kWrites = 0x10000 };

class VulkanChannel final : public Channel {
 public:
  VulkanChannel(const BatchedDevice& owner, Adapter& adapter, Memory& memory)
      : owner_(owner), adapter_(adapter), memory_(memory), device_(adapter.device()) {
    Numbers pool = {39, nullptr, {0, adapter.family}}, fence = {8};
    check(vk().CreateCommandPool(device_, &pool, nullptr, &pool_), "create a command pool");
    CommandBufferInfo buffer;
    buffer.pool = pool_;
    check(vk().AllocateCommandBuffers(device_, &buffer, &commands_), "create a command buffer");
    check(vk().CreateFence(device_, &fence, nullptr, &fence_), "create a fence");
  }

  void launch(const Dispatch& dispatch) override {
    constexpr uint32_t kCompute = 1;
    separate();
    vk().CmdBindPipeline(recording(), kCompute, dispatch.code);
    if (size_t bytes = dispatch.words.size() * sizeof(uint64_t))
      vk().CmdPushConstants(commands_, adapter_.layout, kComputeStage, 0, bytes,
                            dispatch.words.data());
    vk().CmdDispatch(commands_, dispatch.grid.x, dispatch.grid.y, dispatch.grid.z);
  }

  void copy(const Copy& copy) override {
    Place to = locate(copy.to.start, copy.extent.spanIn(copy.to));
    Place from = locate(copy.from.start, copy.extent.spanIn(copy.from));
    bool onHost = !to.isOnDevice && !from.isOnDevice;
    // What the host is about to read may be the target of an earlier copy.
    if (onHost || (!from.buffer && !downloads_.empty())) finish();
    if (!onHost) separate();
    forEachRow(copy.extent, [&](size_t y, size_t z) {
      char *target = copy.to.at(y, z), *source = copy.from.at(y, z);
      size_t bytes = copy.extent.bytes;
      if (onHost)
        memmove(target, source, bytes);
      else if (!from.buffer)
        upload(*to.buffer, target, source, bytes);
      else if (!to.buffer)
        download(target, *from.buffer, source, bytes);
      else if (target != source)
        transfer(*to.buffer, target, *from.buffer, source, bytes);
    });
  }

  void fill(const Fill& fill) override {
    Place to = locate(fill.to.start, fill.extent.spanIn(fill.to));
    if (!to.isOnDevice) return finish(), fillOnHost(fill);
    uint32_t word;
    fillOnHost({{reinterpret_cast<char*>(&word)}, {sizeof word}, fill.value, fill.valueBytes});
    separate();
    // The driver fills whole words only.
    forEachRow(fill.extent, [&](size_t y, size_t z) {
      char* start = fill.to.at(y, z);
      size_t head = std::min(-uintptr_t(start) % sizeof word, fill.extent.bytes);
      size_t middle = (fill.extent.bytes - head) / sizeof word * sizeof word;
      const char* pattern = reinterpret_cast<char*>(&word);
      upload(*to.buffer, start, pattern, head);
      if (middle)
        vk().CmdFillBuffer(recording(), to.buffer->handle, start + head - to.buffer->first, middle,
                           word);
      upload(*to.buffer, start + head + middle, pattern, fill.extent.bytes - head - middle);
    });
  }

  void finish() override {
    if (!std::exchange(isRecording_, false)) return;
    std::vector<Download> arriving = std::exchange(downloads_, {});
    stagedBytes_ = 0;
    barrier(kHost | kShaders | kTransfers);
    check(vk().EndCommandBuffer(commands_), "record commands");
    SubmitInfo submit;
    submit.commands = &commands_;
    {
      std::lock_guard lock(adapter_.queueMutex);
      check(vk().QueueSubmit(adapter_.queue, 1, &submit, fence_), "submit commands");
    }
    check(vk().WaitForFences(device_, 1, &fence_, true, UINT64_MAX), "finish its work");
    check(vk().ResetFences(device_, 1, &fence_), "reuse a fence");
    check(vk().ResetCommandPool(device_, pool_, 0), "reuse a command buffer");
    for (const Download& each : arriving) memcpy(each.to, each.staged, each.bytes);
  }

 private:
  struct Place {
    Buffer* buffer = nullptr;
    bool isOnDevice = false;
  };
  struct Download {
    char *to, *staged;
    size_t bytes;
  };

  Place locate(const char* start, size_t bytes) const {
    std::optional<Region> region = owner_.find(start);
    if (!region || start + bytes > region->start + region->bytes || !region->inKernels) return {};
    return {static_cast<Buffer*>(region->handle.get()), region->kind == MemoryKind::Device};
  }

  Handle recording() {
    Numbers once = {42, nullptr, {1}};
    if (!std::exchange(isRecording_, true))
      check(vk().BeginCommandBuffer(commands_, &once), "record commands");
    return commands_;
  }

  void barrier(Flags later) {
    Numbers all = {46, nullptr, {kWrites, kReads | kWrites}};
    vk().CmdPipelineBarrier(commands_, kShaders | kTransfers, later, 0, 1, &all, 0, nullptr, 0,
                            nullptr);
  }

  // Orders the next command after those before it.
  void separate() {
    if (isRecording_) barrier(kShaders | kTransfers);
  }

  void transfer(Buffer& to, const char* target, Buffer& from, const char* source, size_t bytes) {
    BufferCopy range = {Size(source - from.first), Size(target - to.first), bytes};
    vk().CmdCopyBuffer(recording(), from.handle, to.handle, 1, &range);
  }

  // Calls `step(staged, done, bytes)` for pieces that fit the staging buffer.
  template <class Step>
  void inPieces(size_t bytes, Step step) {
    for (size_t done = 0, piece; done < bytes; done += piece) {
      if (!staging_) staging_ = memory_.staging(kStagingBytes);
      if (stagedBytes_ == kStagingBytes) finish();
      piece = std::min(bytes - done, kStagingBytes - stagedBytes_);
      step(staging_->first + stagedBytes_, done, piece);
      stagedBytes_ += piece;
    }
  }

  void upload(Buffer& to, char* target, const char* source, size_t bytes) {
    inPieces(bytes, [&](char* staged, size_t done, size_t piece) {
      memcpy(staged, source + done, piece);
      transfer(to, target + done, *staging_, staged, piece);
    });
  }

  void download(char* target, Buffer& from, const char* source, size_t bytes) {
    inPieces(bytes, [&](char* staged, size_t done, size_t piece) {
      transfer(*staging_, staged, from, source + done, piece);
      downloads_.push_back({target + done, staged, piece});
    });
  }

  const BatchedDevice& owner_;
  Adapter& adapter_;
  Memory& memory_;
  const Handle device_;
  Handle pool_, commands_, fence_;
  bool isRecording_ = false;
  std::shared_ptr<Buffer> staging_;
  size_t stagedBytes_ = 0;
  std::vector<Download> downloads_;
};

}  // namespace

std::unique_ptr<Channel> openChannel(const BatchedDevice& device, Adapter& adapter,
                                     Memory& memory) {
  return std::make_unique<VulkanChannel>(device, adapter, memory);
}

}  // namespace anywarp::vulkan
