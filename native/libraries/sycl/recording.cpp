#include "sycl/recording.h"

#include "sycl/storage.h"

namespace sycl::detail {
namespace {

size_t roundedUp(size_t bytes, size_t alignment) { return bytes + -bytes % alignment; }

// Walks through a region in the longest stretches that are contiguous.
class Cursor {
 public:
  explicit Cursor(Region region) : region_(region) {
    Region& r = region_;
    if (r.rows == 1 || r.row_pitch == r.row_bytes) r.row_bytes *= r.rows, r.rows = 1;
    if (r.rows == 1 && r.plane_pitch == r.row_bytes) r.row_bytes *= r.planes, r.planes = 1;
  }

  size_t total() const { return region_.row_bytes * region_.rows * region_.planes; }
  size_t leftInRow(size_t done) const { return region_.row_bytes - done % region_.row_bytes; }
  char* at(size_t done) const {
    size_t row = done / region_.row_bytes;
    return region_.start + row / region_.rows * region_.plane_pitch +
           row % region_.rows * region_.row_pitch + done % region_.row_bytes;
  }

 private:
  Region region_;
};

}  // namespace

Recording::Recording(const std::shared_ptr<Queue>& queue)
    : command(std::make_shared<Command>(queue)) {
  command->keepQueueOrder(Command::Order::usual);
}

void Recording::claim() {
  if (hasAction) fail(errc::invalid, "a command group can have only one action");
  hasAction = true;
}

void Recording::setDeviceWork(std::function<void(Queue&)> work) {
  claim();
  command->deviceWork = std::move(work);
}

std::shared_ptr<Command> Recording::submit() {
  Commands entered;
  if (needs.empty()) {
    command->enter();
  } else {
    auto placeOf = [&](const Need& need) { return need.on_host ? nullptr : command->queue; };
    std::lock_guard lock(Storage::mutex());
    for (auto& [storage, need] : needs) storage->fetch(placeOf(need), need.use, entered);
    for (auto& [storage, need] : needs)
      for (auto& each : storage->conflicts(need.use, true)) command->follow(each);
    for (auto& [storage, need] : needs) storage->noteUse(placeOf(need), need.use, command);
    command->enter();
  }
  entered.push_back(command);
  releaseAll(entered);
  return command;
}

void CommandGroup::depends_on(const event& earlier) {
  recording_.command->follow(earlier.command());
}

void CommandGroup::depends_on(const std::vector<event>& earlier) {
  for (const event& each : earlier) depends_on(each);
}

void CommandGroup::ext_oneapi_barrier() {
  recording_.claim();
  recording_.command->keepQueueOrder(Command::Order::barrier);
}

void CommandGroup::ext_oneapi_barrier(const std::vector<event>& earlier) {
  recording_.claim();
  depends_on(earlier);
  recording_.command->keepQueueOrder(Command::Order::gate);
}

void* CommandGroup::add_need(const Need& need) {
  if (!need.storage) return nullptr;
  std::lock_guard lock(Storage::mutex());
  void* address = need.storage->address(need.on_host ? nullptr : &recording_.command->queue->on);
  if (need.expected && address != need.expected)
    fail(errc::feature_not_supported,
         "a placeholder accessor can be used only on the first device");
  recording_.needs.push_back({need.storage->shared_from_this(), need});
  return address;
}

void CommandGroup::update_on_host(Storage* storage) {
  recording_.claim();
  recording_.needs.clear();
  add_need({storage, {}, true});
}

void CommandGroup::set_host_task(std::function<void()> task) {
  recording_.claim();
  for (const auto& each : recording_.needs)
    if (!each.need.on_host && !recording_.command->queue->on.facts().is_host_memory)
      fail(errc::accessor,
           "the accessors of a host task need target::host_task, or a tag such as "
           "read_write_host_task");
  recording_.command->hostWork = std::move(task);
}

void CommandGroup::memcpy(void* to, const void* from, size_t bytes) {
  copy_region({static_cast<char*>(to), bytes}, {(char*)from, bytes});
}

void CommandGroup::copy_region(Region toRegion, Region fromRegion,
                               std::shared_ptr<const void> kept) {
  Cursor to(toRegion), from(fromRegion);
  if (to.total() < from.total()) fail(errc::invalid, "the destination of the copy is too small");
  recording_.setDeviceWork([to, from, kept](Queue& on) {
    for (size_t done = 0, bytes; done < from.total(); done += bytes) {
      bytes = std::min(to.leftInRow(done), from.leftInRow(done));
      check(cudaMemcpyAsync(to.at(done), from.at(done), bytes, cudaMemcpyDefault, on.stream),
            "copy memory");
    }
    if (kept) on.noteWait(cudaStreamSynchronize(on.stream));
  });
}

void CommandGroup::memset(void* to, int value, size_t bytes) {
  recording_.setDeviceWork(
      [=](Queue& on) { check(cudaMemsetAsync(to, value, bytes, on.stream), "set memory"); });
}

void CommandGroup::prefetch(const void* pointer, size_t bytes) {
  recording_.setDeviceWork([=](Queue& on) {
    // Only a hint, and memory of other kinds refuses it.
    cudaMemPrefetchAsync(pointer, bytes, {cudaMemLocationTypeDevice, {on.on.ordinal()}}, 0,
                         on.stream);
  });
}

void CommandGroup::mem_advise(const void*, size_t, int) { recording_.claim(); }

unsigned CommandGroup::reserve_local(size_t count, size_t elementBytes, size_t alignment) {
  // Programs cast local memory to wider types.
  size_t start = roundedUp(recording_.launch.localBytes, std::max<size_t>(alignment, 16));
  if (count > (INT32_MAX - start) / elementBytes)
    fail(errc::memory_allocation, kTooMuchLocalMemory);
  recording_.launch.localBytes = start + count * elementBytes;
  return start;
}

unsigned CommandGroup::reserve_partial(size_t bytes) {
  size_t& end = recording_.launch.recordBytes;
  return std::exchange(end, roundedUp(end + bytes, 64));
}

void CommandGroup::add_finish(Call call) { recording_.launch.finishes.emplace_back(call); }

void CommandGroup::launch_task(Call call) {
  recording_.setDeviceWork(once(std::move(recording_.launch), call));
}

void CommandGroup::launch_range(Call call, Axes extent) {
  recording_.setDeviceWork(overRange(std::move(recording_.launch), call, extent));
}

void CommandGroup::launch_nd_range(Call call, Axes global, Axes local) {
  const DeviceFacts& limits = recording_.command->queue->on.facts();
  recording_.setDeviceWork(overGroups(std::move(recording_.launch), call, global, local, limits));
}

}  // namespace sycl::detail
