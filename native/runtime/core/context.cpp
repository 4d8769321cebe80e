#include "core/context.h"

#include <algorithm>
#include <cstring>

#include "core/fork.h"
#include "core/memory_pool.h"
#include "core/profile.h"
#include "core/program.h"
#include "graph/capture.h"

namespace anywarp {
namespace {

thread_local int selectedOrdinal = 0;
thread_local bool inUse = false;
std::atomic<bool> isOpen{false};

struct Contexts {
  // Its size is fixed, since threads read it while another adds a device.
  std::array<Context*, 256> all;
  std::atomic<int> count{0};
  std::mutex adding;
  cudaError_t failure = cudaSuccess;

  Contexts() {
    watchForForks();
    try {
      for (auto& device : openSelectedDevices()) add(std::move(device));
      isOpen = true;
    } catch (const Error& error) {
      failure = error.code;
    }
  }

  Context& add(std::unique_ptr<Device> device) {
    require(count < int(all.size()), cudaErrorInvalidDevice);
    all[count] = new Context(*device.release(), count);
    return *all[count++];
  }
};

Contexts& contexts() {
  static Contexts& opened = *new Contexts;
  if (opened.failure) fail(opened.failure);
  return opened;
}

bool isSame(const Device& first, const Device& second) {
  return first.target().text("target") == second.target().text("target") &&
         !memcmp(&first.properties().uuid, &second.properties().uuid, sizeof(cudaUUID_t));
}

}  // namespace

Context::Context(Device& device, int ordinal)
    : device(device),
      ordinal(ordinal),
      defaultStream(std::make_shared<Stream>(*this, QueueOptions{true})) {
  debug(1, "device " + std::to_string(ordinal) + " is " + device.properties().name);
}

int Context::count() { return contexts().count; }

Context& Context::at(int ordinal) {
  require(ordinal >= 0 && ordinal < count(), cudaErrorInvalidDevice);
  return *contexts().all[ordinal];
}

Context& Context::adopt(std::unique_ptr<Device> device) {
  std::lock_guard lock(contexts().adding);
  for (int ordinal = 0; ordinal < count(); ordinal++)
    if (isSame(at(ordinal).device, *device)) return at(ordinal);
  return contexts().add(std::move(device));
}

bool Context::areOpen() { return isOpen; }
bool Context::isInUse() { return inUse; }
void Context::deselect() { selectedOrdinal = 0, inUse = false; }
void Context::select(int ordinal) { selectedOrdinal = at(ordinal).ordinal, inUse = true; }
Context& Context::selected() { return *contexts().all[selectedOrdinal]; }

Context& Context::current() {
  Context& context = selected();
  inUse = true;
  context.checkFault();
  return context;
}

std::shared_ptr<Stream> Context::addStream(const QueueOptions& options) {
  auto stream = std::make_shared<Stream>(*this, options);
  std::lock_guard lock(streamsMutex_);
  return streams_.emplace_back(stream);
}

void Context::retire(const std::shared_ptr<Stream>& stream) {
  if (stream->isCapturing()) capture::abandon(*stream);
  auto dropFinished = [&](std::vector<std::shared_ptr<Stream>>& from, auto isCandidate) {
    auto finished = [&](const auto& each) { return isCandidate(each) && each->queue_->idle(); };
    from.erase(std::remove_if(from.begin(), from.end(), finished), from.end());
  };
  std::scoped_lock lock(streamsMutex_, order.mutex);
  streams_.erase(std::remove(streams_.begin(), streams_.end(), stream), streams_.end());
  retired_.push_back(stream);
  dropFinished(retired_, [](const auto&) { return true; });
  dropFinished(order.streamsAhead, [&](const auto& each) { return each == stream; });
}

void Context::drain() {
  InCallback::forbid();
  std::vector<std::shared_ptr<Stream>> others;
  {
    std::lock_guard lock(streamsMutex_);
    others = streams_;
    others.insert(others.end(), retired_.begin(), retired_.end());
  }
  defaultStream->queue_->synchronize();
  for (const auto& stream : others) stream->queue_->synchronize();
  profile::collect();
}

void Context::whenIdle(std::function<void()> job) {
  std::lock_guard lock(streamsMutex_);
  idleJobs_.push_back(std::move(job));
  hasIdleJobs_ = true;
}

bool Context::allStreamsIdle() const {
  auto isIdle = [](const auto& stream) { return stream->queue_->idle(); };
  return isIdle(defaultStream) && std::all_of(streams_.begin(), streams_.end(), isIdle) &&
         std::all_of(retired_.begin(), retired_.end(), isIdle);
}

void Context::runIdleJobs() {
  std::unique_lock lock(streamsMutex_);
  if (!allStreamsIdle()) return;
  auto jobs = std::exchange(idleJobs_, {});
  hasIdleJobs_ = false;
  lock.unlock();
  for (const auto& job : jobs) {
    try {
      job();
    } catch (const Error&) {
      // The wait itself succeeded.
    }
  }
}

void Context::synchronize() {
  drain();
  afterWaiting();
}

// Freeing memory on a GPU waits for its kernels, too.
void Context::trimPools() {
  std::unique_lock lock(streamsMutex_);
  if (!allStreamsIdle()) return;
  lock.unlock();
  pools::trimToThresholds(*this);
}

void Context::reset() {
  drain();
  resets++;
  device.flushOutput();
  destroyHandlesOf(*this);
  unloadPrograms(*this);
  memory::releaseAll(*this);
  device.reset();
  std::lock_guard lock(preferencesMutex);
  preferences = {};
}

}  // namespace anywarp
