#include "devices/batched/queue.h"

#include <condition_variable>
#include <deque>
#include <thread>
#include <utility>

#include "core/status.h"
#include "devices/batched/runner.h"
#include "devices/timeline_queue.h"

namespace anywarp::batched {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr size_t kLargestBatch = 256;
constexpr auto kThreadLingers = 200ms, kLongestExit = 5000ms;

std::atomic<int> driverUsers{0};
std::atomic<bool> isExiting{false};

// A thread of its own hands the driver whatever has gathered, as one batch, and waits for it.
class Timeline : public std::enable_shared_from_this<Timeline> {
 public:
  explicit Timeline(BatchedDevice& device) : device_(device) {}

  uint64_t submitted() const { return submitted_; }
  bool completed(uint64_t ticket) const { return completed_ >= ticket; }

  uint64_t push(Command&& command) {
    std::lock_guard lock(mutex_);
    steps_.push_back(std::move(command));
    if (!std::exchange(hasThread_, true))
      std::thread(&Timeline::serve, shared_from_this()).detach();
    arrival_.notify_one();
    return ++submitted_;
  }

  void waitUntil(uint64_t ticket) {
    std::unique_lock lock(mutex_);
    progress_.wait(lock, [&] { return completed(ticket); });
  }

 private:
  void serve() {
    platform::nameThisThread("anywarp-stream");
    std::unique_lock lock(mutex_);
    while (arrival_.wait_for(lock, kThreadLingers, [&] { return !steps_.empty(); })) {
      size_t count = 1;
      if (std::holds_alternative<HostCall>(steps_.front())) {
        HostCall call = std::get<HostCall>(take());
        lock.unlock();
        std::exchange(call.run, nullptr)();
      } else {
        count = runBatch(lock);
      }
      lock.lock();
      completed_ += count;
      progress_.notify_all();
    }
    hasThread_ = false;
  }

  Command take() {
    Command first = std::move(steps_.front());
    steps_.pop_front();
    return first;
  }

  // Returns how many steps it took, with the lock released.
  size_t runBatch(std::unique_lock<std::mutex>& lock) {
    std::vector<Command> batch;
    while (batch.size() < kLargestBatch && !steps_.empty() &&
           !std::holds_alternative<HostCall>(steps_.front()))
      batch.push_back(take());
    lock.unlock();
    try {
      DriverUse use;
      std::shared_ptr<Runner> runner = device_.borrowRunner();
      for (Command& command : batch)
        if (!DriverUse::isOver()) runner->run(std::move(command));
      runner->finish();
    } catch (const Error& error) {
      device_.fault = error.code;
    }
    return batch.size();
  }

  BatchedDevice& device_;
  std::mutex mutex_;
  std::condition_variable arrival_, progress_;
  std::deque<Command> steps_;
  bool hasThread_ = false;
  std::atomic<uint64_t> submitted_{0}, completed_{0};
};

class BatchQueue final : public TimelineQueue<Timeline> {
 public:
  using TimelineQueue::TimelineQueue;

  void submit(Command&& command) override {
    if (auto* launch = std::get_if<Launch>(&command))
      static_cast<LoadedKernel*>(launch->code)->prepare(*launch);
    timeline_->push(std::move(command));
  }

  // The step ends the batch, so that later work cannot hold the marker up.
  std::shared_ptr<Marker> mark(bool timed) override {
    auto point = newPoint();
    point->ticket = !timed && idle() ? 0 : timeline_->push(HostCall{[point] { point->stamp(); }});
    return point;
  }

  void waitFor(std::shared_ptr<Marker> marker) override {
    if (!marker->reached()) timeline_->push(HostCall{[marker] { marker->wait(); }});
  }
};

}  // namespace

std::unique_ptr<Queue> createQueue(BatchedDevice& device) {
  return std::make_unique<BatchQueue>(std::make_shared<Timeline>(device));
}

DriverUse::DriverUse() {
  driverUsers++;
  if (!isExiting) return;
  driverUsers--;
  fail(cudaErrorCudartUnloading);
}

DriverUse::~DriverUse() { driverUsers--; }

bool DriverUse::isOver() { return isExiting; }

void DriverUse::precedeExitHandlers() {
  atexit([] {
    if (isExiting.exchange(true)) return;
    for (auto deadline = Clock::now() + kLongestExit; driverUsers && Clock::now() < deadline;)
      std::this_thread::sleep_for(1ms);
  });
}

}  // namespace anywarp::batched
