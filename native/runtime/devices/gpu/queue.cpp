#include "devices/gpu/queue.h"

#include "core/library_call.h"
#include "core/nested_launches.h"
#include "core/status.h"
#include "devices/gpu/kernel.h"

namespace anywarp::gpu {
namespace {

class GpuMarker final : public Marker {
 public:
  GpuMarker(GpuDevice& device, bool timed)
      : event(device.takeEvent(timed)),
        device_(device),
        timed_(timed),
        generation_(device.generation) {}

  ~GpuMarker() override {
    if (!isStale()) device_.returnEvent(event, timed_);
  }

  bool isStale() const { return generation_ != device_.generation; }
  bool reached() override { return isStale() || device_.finished(device_.use().queryEvent(event)); }

  void wait() override {
    if (!isStale()) device_.finished(device_.use().waitForEvent(event));
  }

  float millisecondsSince(Marker& earlier) override {
    float elapsed;
    device_.check(
        device_.use().elapsedTime(&elapsed, static_cast<GpuMarker&>(earlier).event, event));
    return elapsed;
  }

  const EventHandle event;

 private:
  GpuDevice& device_;
  const bool timed_;
  const unsigned generation_;
};

// Rows that follow one another with no gap are one long row.
Extent joined(const Extent& extent, std::initializer_list<Rows> sides) {
  for (const Rows& rows : sides)
    if ((extent.height > 1 && rows.pitch != extent.bytes) ||
        (extent.depth > 1 && rows.slice != extent.bytes * extent.height))
      return extent;
  return {extent.total()};
}

class GpuQueue final : public Queue {
 public:
  GpuQueue(GpuDevice& device, const QueueOptions& options)
      : device_(device), driver_(device.driver), options_(options) {}

  ~GpuQueue() override {
    if (!isOpen() || device_.activate()) return;
    if (gridCounter_) driver_.release(gridCounter_);
    if (stream_) driver_.destroyStream(stream_);
  }

  void submit(Command&& command) override {
    StreamHandle on = stream();
    std::visit([&](auto& each) { run(each, on); }, command);
  }

  void prefetch(const void* pointer, size_t bytes, Device* place) override {
    device_.noteFault(driver_.prefetch(pointer, bytes, GpuDevice::indexOf(place), stream()));
  }

  std::shared_ptr<Marker> mark(bool timed) override {
    auto marker = std::make_shared<GpuMarker>(device_, timed);
    device_.check(driver_.recordEvent(marker->event, stream()));
    return marker;
  }

  void waitFor(std::shared_ptr<Marker> marker) override {
    auto& awaited = static_cast<GpuMarker&>(*marker);
    if (!awaited.isStale()) device_.check(driver_.orderAfterEvent(stream(), awaited.event, 0));
  }

  void synchronize() override {
    if (mayHaveWork()) device_.finished(driver_.waitForStream(stream()));
  }

  bool idle() override { return !mayHaveWork() || device_.finished(driver_.queryStream(stream())); }

 private:
  bool isOpen() const { return openedIn_ == device_.generation; }
  bool mayHaveWork() const { return options_.isLegacyDefault || isOpen(); }

  StreamHandle stream() {
    device_.use();
    if (isOpen()) return stream_;
    std::lock_guard lock(mutex_);
    if (isOpen()) return stream_;
    unsigned flags = options_.blocking ? cudaStreamDefault : cudaStreamNonBlocking;
    if (!options_.isLegacyDefault)
      device_.check(driver_.createStream(&stream_, flags, options_.priority));
    gridCounter_ = nullptr;
    openedIn_ = device_.generation.load();
    return stream_;
  }

  // One serves the whole queue, since its launches never overlap.
  void* gridCounter(StreamHandle on) {
    std::lock_guard lock(mutex_);
    if (gridCounter_) return gridCounter_;
    device_.check(driver_.allocate(&gridCounter_, sizeof(unsigned)));
    device_.check(driver_.fill32(gridCounter_, 0, 1, on));
    return gridCounter_;
  }

  void run(Launch& launch, StreamHandle on) {
    if (launch.nested) {
      auto run = [this](Command&& command) { submit(std::move(command)); };
      return launch.nested->run(std::move(launch), {run, [this] { synchronize(); }});
    }
    void* counter = launch.cooperative ? gridCounter(on) : nullptr;
    static_cast<LoadedKernel*>(launch.code)->launch(launch, counter, on);
  }

  // Both drivers have read pageable memory by the time they return, so a snapshot may then go.
  void run(Copy& copy, StreamHandle on) {
    copy.extent = joined(copy.extent, {copy.to, copy.from});
    device_.check(device_.copy(copy, on));
    device_.mirrors.afterWrite(copy.to, copy.extent, on);
  }

  void run(const Fill& fill, StreamHandle on) {
    const auto [bytes, height, depth] = joined(fill.extent, {fill.to});
    for (size_t z = 0; z < depth; z++) {
      if (fill.valueBytes == 1 && height > 1) {
        device_.check(driver_.fillRows(fill.to.at(0, z), fill.to.pitch, fill.value & 0xff, bytes,
                                       height, on));
        continue;
      }
      for (size_t y = 0; y < height; y++) {
        char* row = fill.to.at(y, z);
        device_.check(fill.valueBytes == 1   ? driver_.fill8(row, fill.value, bytes, on)
                      : fill.valueBytes == 2 ? driver_.fill16(row, fill.value, bytes / 2, on)
                                             : driver_.fill32(row, fill.value, bytes / 4, on));
      }
    }
    device_.mirrors.afterWrite(fill.to, fill.extent, on);
  }

  void run(HostCall& call, StreamHandle on) {
    if (auto* library = LibraryCall::in(call); library && library->submit)
      return library->submit(on);
    using Pending = std::pair<GpuDevice&, HostCall>;
    Callback callback = [](StreamHandle, Result result, void* data) {
      std::unique_ptr<Pending> pending(static_cast<Pending*>(data));
      pending->first.noteFault(result);
      pending->second.run();
    };
    auto pending = std::make_unique<Pending>(device_, std::move(call));
    device_.check(driver_.addCallback(on, callback, pending.get(), 0));
    pending.release();
  }

  GpuDevice& device_;
  const Driver& driver_;
  const QueueOptions options_;
  std::mutex mutex_;
  std::atomic<unsigned> openedIn_{~0u};
  StreamHandle stream_ = nullptr;
  void* gridCounter_ = nullptr;
};

}  // namespace

std::unique_ptr<Queue> createQueue(GpuDevice& device, const QueueOptions& options) {
  return std::make_unique<GpuQueue>(device, options);
}

}  // namespace anywarp::gpu
