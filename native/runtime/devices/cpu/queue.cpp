#include "devices/cpu/queue.h"

#include <optional>
#include <utility>

#include "core/nested_launches.h"
#include "devices/cpu/check/checker.h"
#include "devices/cpu/check/waits.h"
#include "devices/cpu/kernel.h"
#include "devices/cpu/pool.h"
#include "devices/cpu/transfers.h"
#include "devices/timeline_queue.h"

namespace anywarp::cpu {
namespace {

class Timeline;
using Point = TimelinePoint<Timeline>;

struct Stamp {
  std::shared_ptr<Point> point;
};

struct Await {
  std::shared_ptr<Marker> marker;
};

using Step = std::variant<Command, Stamp, Await>;

// At most one thread drains a timeline at a time. One that waits for another holds no thread.
class Timeline final : public Task, public std::enable_shared_from_this<Timeline> {
 public:
  explicit Timeline(Device& device) : device_(device) {}

  uint64_t submitted() const { return submitted_.load(std::memory_order_acquire); }
  bool completed(uint64_t ticket) const { return completed_.load() >= ticket; }

  uint64_t push(Step&& step) {
    std::unique_lock lock(lock_);
    steps_.push_back(std::move(step));
    uint64_t ticket = ++submitted_;
    bool wasIdle = !std::exchange(active_, true);
    lock.unlock();
    if (wasIdle) pool_.schedule(shared_from_this());
    return ticket;
  }

  void run() override { drain(UINT64_MAX); }

  void waitUntil(uint64_t ticket) {
    std::optional<check::HostWait> announced;
    if (isChecking()) announced.emplace();
    Clock::time_point deadline;
    for (unsigned seen = pool_.epoch() - 1; !completed(ticket); platform::relax()) {
      if (unsigned now = pool_.epoch(); std::exchange(seen, now) != now) {
        pool_.assist(*this, [&] { drain(ticket); });
        deadline = {};
      } else if (deadline == Clock::time_point()) {
        deadline = Clock::now() + Pool::kSpinTime;
      } else if (!pool_.hasFreeCore() || Clock::now() > deadline) {
        sleepUntil(ticket);
      }
    }
  }

 private:
  struct Follower {
    uint64_t ticket;
    std::shared_ptr<Timeline> timeline;  // Null for a host thread.
  };

  void drain(uint64_t lastTicket) {
    std::unique_lock lock(lock_);
    while (!steps_.empty() && !completed(lastTicket)) {
      Step& step = steps_.front();
      lock.unlock();
      if (!perform(step)) return;
      lock.lock();
      steps_.pop_front();
      if (++completed_ >= soonestWanted_) releaseFollowers(lock);
    }
    active_ = !steps_.empty();
    if (!active_) return;
    lock.unlock();
    pool_.schedule(shared_from_this());
  }

  // False if the step has to wait; the timeline is then scheduled again when it can go on.
  bool perform(Step& step) {
    if (auto* command = std::get_if<Command>(&step)) {
      std::visit([this](auto& work) { execute(work); }, *command);
    } else if (auto* stamp = std::get_if<Stamp>(&step)) {
      stamp->point->stamp();
    } else {
      auto& point = static_cast<Point&>(*std::get<Await>(step).marker);
      std::shared_ptr<Timeline> leader = point.timeline;
      std::lock_guard lock(leader->lock_);
      return !leader->addFollower({point.ticket, shared_from_this()});
    }
    return true;
  }

  void execute(HostCall& call) { std::exchange(call.run, nullptr)(); }

  void execute(Launch& launch) {
    if (!launch.nested) return execute<Launch>(launch);
    auto run = [this](Command&& command) {
      std::visit([this](auto& work) { execute(work); }, command);
    };
    launch.nested->run(std::move(launch), {run, [] {}});
  }

  template <class Work>
  void execute(Work& work) {
    if (device_.fault) return;
    if constexpr (!std::is_same_v<Work, Launch>)
      if (isChecking()) return cpu::run(check::reachable(work), *this);
    cpu::run(work, *this);
  }

  bool addFollower(Follower follower) {
    if (completed(follower.ticket)) return false;
    soonestWanted_ = std::min(soonestWanted_, follower.ticket);
    followers_.push_back(std::move(follower));
    return true;
  }

  void releaseFollowers(std::unique_lock<SpinLock>& lock) {
    std::vector<Follower> released;
    soonestWanted_ = UINT64_MAX;
    for (Follower& follower : std::exchange(followers_, {}))
      if (!addFollower(follower)) released.push_back(std::move(follower));
    lock.unlock();
    progress_.notify_all();
    for (Follower& follower : released)
      if (follower.timeline) pool_.schedule(std::move(follower.timeline));
    lock.lock();
  }

  void sleepUntil(uint64_t ticket) {
    std::unique_lock lock(lock_);
    if (addFollower({ticket, nullptr})) progress_.wait(lock, [&] { return completed(ticket); });
  }

  Device& device_;
  Pool& pool_ = Pool::instance();
  SpinLock lock_;
  std::condition_variable_any progress_;
  std::deque<Step> steps_;
  std::vector<Follower> followers_;
  uint64_t soonestWanted_ = UINT64_MAX;
  bool active_ = false;
  std::atomic<uint64_t> submitted_{0}, completed_{0};
};

class PoolQueue final : public TimelineQueue<Timeline> {
 public:
  using TimelineQueue::TimelineQueue;

  void submit(Command&& command) override { timeline_->push(std::move(command)); }

  std::shared_ptr<Marker> mark(bool timed) override {
    auto point = newPoint();
    point->ticket = timed ? timeline_->push(Stamp{point}) : timeline_->submitted();
    return point;
  }

  void waitFor(std::shared_ptr<Marker> marker) override {
    if (!marker->reached()) timeline_->push(Await{std::move(marker)});
  }
};

}  // namespace

std::unique_ptr<Queue> createQueue(Device& device) {
  return std::make_unique<PoolQueue>(std::make_shared<Timeline>(device));
}

}  // namespace anywarp::cpu
