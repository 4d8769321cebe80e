#include "sycl/command.h"

#include <condition_variable>
#include <thread>
#include <utility>

namespace sycl::detail {
namespace {

// Guards the links between commands. It is never held while anything runs or is destroyed.
std::mutex& links = *new std::mutex;
std::condition_variable& progress = *new std::condition_variable;

size_t hostTasks = 0;
thread_local const Command* runningHere = nullptr;
thread_local bool isHostTask = false;

void awaitHostTasks() {
  std::unique_lock lock(links);
  progress.wait(lock, [] { return hostTasks == isHostTask; });
}

std::uint64_t nanosecondsBetween(cudaEvent_t first, cudaEvent_t second) {
  float milliseconds;
  check(cudaEventElapsedTime(&milliseconds, first, second), "time a command");
  return milliseconds * 1e6;
}

}  // namespace

Command::~Command() {
  for (cudaEvent_t each : {begin_, end_.load()})
    if (each) cudaEventDestroy(each);
}

void Command::follow(std::shared_ptr<Command> earlier) {
  if (earlier && earlier->stage_ != Stage::complete) earlier_.push_back(std::move(earlier));
}

void Command::enter() {
  isOnHost_ = bool(hostWork);
  if (queue->isProfiled) times_.submitted = nanosecondsNow();
  std::lock_guard lock(links);
  auto addBlocker = [&](Command& other) {
    if (other.stage_ < Stage::issued) other.followers_.push_back(shared_from_this()), blockers_++;
  };
  for (const auto& each : earlier_) addBlocker(*each);
  if (order_ == Order::barrier) {
    for (Command* each : queue->unsettled_) addBlocker(*each);
  } else if (order_ != Order::none && queue->gate_) {
    addBlocker(*queue->gate_);
  }
  if (order_ > Order::usual || (order_ == Order::usual && queue->isInOrder)) queue->gate_ = this;
  if (order_ > Order::usual) queue->hasHadGate_ = true;
  place_ = queue->unsettled_.insert(queue->unsettled_.end(), this);
}

std::exception_ptr Command::release() {
  if (std::lock_guard lock(links); --blockers_) return nullptr;
  Commands ready;
  std::exception_ptr error = start(ready, false);
  startAll(std::move(ready));
  return error;
}

void Command::finish() {
  Commands ready;
  settle(Stage::complete, ready);
  startAll(std::move(ready));
}

void Command::startAll(Commands ready) {
  for (size_t next = 0; next < ready.size(); next++) {
    std::shared_ptr<Command> command = std::move(ready[next]);
    command->start(ready, true);
  }
}

std::exception_ptr Command::start(Commands& ready, bool isLate) {
  Commands earlier;
  {
    std::lock_guard lock(links);
    stage_ = Stage::started;
    earlier.swap(earlier_);
  }
  std::exception_ptr error;
  try {
    if (isOnHost_) return startThread(std::move(earlier)), nullptr;
    issue(std::move(earlier));
  } catch (...) {
    error = std::current_exception();
  }
  if (error && isLate) queue->addError(error);
  settle(Stage::issued, ready);
  return error;
}

void Command::issue(Commands earlier) {
  UsingDevice current(queue->on);
  for (const auto& each : earlier)
    if (each->stage_ == Stage::issued && each->queue != queue)
      check(cudaStreamWaitEvent(queue->stream, each->marker()), "order two commands");
  earlier.clear();

  std::lock_guard lock(queue->issuing_);
  if (auto previous = queue->lastIssued_.lock(); previous && !previous->end_)
    previous->end_ = recordEvent();
  queue->lastIssued_ = weak_from_this();
  if (queue->isProfiled) begin_ = recordEvent();
  if (deviceWork) std::exchange(deviceWork, nullptr)(*queue);
  if (queue->isProfiled) end_ = recordEvent();
}

// Each task has a thread, since it may wait for anything.
void Command::startThread(Commands earlier) {
  [[maybe_unused]] static const int registered = atexit(awaitHostTasks);
  std::lock_guard lock(links);
  std::thread([self = shared_from_this(), earlier = std::move(earlier)]() mutable {
    isHostTask = true;
    std::exchange(self, nullptr)->runOnHost(std::move(earlier));
    std::lock_guard lock(links);
    hostTasks--;
    progress.notify_all();
  }).detach();
  hostTasks++;
}

void Command::runOnHost(Commands earlier) {
  bool followsStream = queue->isInOrder || queue->hasHadGate_;
  bool isSound = !followsStream || queue->noteWait(cudaStreamSynchronize(queue->stream));
  for (const auto& each : std::exchange(earlier, {})) isSound &= each->wait();
  runningHere = this;
  times_.started = nanosecondsNow();
  try {
    if (isSound) hostWork();
  } catch (...) {
    queue->addError(std::current_exception());
  }
  hostWork = nullptr;
  times_.ended = nanosecondsNow();
  finish();
}

void Command::settle(Stage stage, Commands& ready) {
  Commands followers;
  std::lock_guard lock(links);
  stage_ = stage;
  if (queue) queue->unsettled_.erase(place_);
  if (queue && queue->gate_ == this) queue->gate_ = nullptr;
  followers.swap(followers_);
  for (const auto& each : followers)
    if (--each->blockers_ == 0) ready.push_back(each);
  progress.notify_all();
}

cudaEvent_t Command::recordEvent() {
  UsingDevice current(queue->on);
  cudaEvent_t made;
  unsigned flags = queue->isProfiled ? cudaEventDefault : cudaEventDisableTiming;
  check(cudaEventCreateWithFlags(&made, flags), "submit a command");
  check(cudaEventRecord(made, queue->stream), "submit a command");
  return made;
}

cudaEvent_t Command::marker() {
  if (end_) return end_;
  std::lock_guard lock(queue->issuing_);
  if (!end_) end_ = recordEvent();
  return end_;
}

bool Command::wait() {
  // A host task may hold the last copy of a buffer that it used.
  if (this == runningHere) return true;
  if (stage_ < Stage::issued) {
    std::unique_lock lock(links);
    progress.wait(lock, [&] { return stage_ >= Stage::issued; });
  }
  if (stage_ == Stage::complete) return true;
  // With no marker it is the last in its stream.
  if (!queue->noteWait(end_ ? cudaEventSynchronize(end_) : cudaStreamSynchronize(queue->stream)))
    return false;
  stage_ = Stage::complete;
  return true;
}

void Command::waitForAll(Queue& queue) {
  {
    std::unique_lock lock(links);
    progress.wait(lock, [&] { return queue.unsettled_.empty(); });
  }
  queue.noteWait(cudaStreamSynchronize(queue.stream));
}

bool Command::isImpliedBy(const Command& later) const {
  return stage_ == Stage::complete ||
         (stage_ == Stage::issued && queue == later.queue && !later.hostWork);
}

info::event_command_status Command::status() {
  using Status = info::event_command_status;
  Stage stage = stage_;
  if (stage == Stage::held) return Status::submitted;
  if (stage == Stage::started) return Status::running;
  if (stage == Stage::complete) return Status::complete;
  cudaError_t code = end_ ? cudaEventQuery(end_) : cudaStreamQuery(queue->stream);
  if (code == cudaErrorNotReady) return Status::running;
  queue->noteWait(code);
  return Status::complete;
}

Times Command::times(bool waits) {
  if (!waits) return {times_.submitted, 0, 0};
  if (!wait()) fail(errc::profiling, "the command did not finish");
  Times all = times_;
  if (isOnHost_) return all;
  all.started =
      std::max(all.submitted, queue->epochTime + nanosecondsBetween(queue->epoch, begin_));
  all.ended = all.started + nanosecondsBetween(begin_, end_);
  return all;
}

Commands Command::blockers() const {
  std::lock_guard lock(links);
  return earlier_;
}

void releaseAll(const Commands& commands) {
  std::exception_ptr first;
  for (const auto& each : commands)
    if (std::exception_ptr error = each->release(); !first) first = error;
  if (first) std::rethrow_exception(first);
}

}  // namespace sycl::detail
