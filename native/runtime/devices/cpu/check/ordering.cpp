#include "devices/cpu/check/ordering.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "core/status.h"

namespace anywarp::cpu::check {
namespace {

constexpr Epoch kFirstRange = 32, kLargestRange = 1 << 20;
// Beyond this many in a launch, a block's last release grows to cover all that the block has done.
constexpr uint64_t kMostReleases = 8 << 20;

std::atomic<Epoch> nextEpoch{stamp::epoch(stamp::kByHost) + 1};

}  // namespace

LaunchOrder::LaunchOrder(uint64_t blocks) : settled(nextEpoch.load()), blocks_(blocks) {}

Epoch LaunchOrder::takeEpochs(uint64_t block, Epoch count) {
  std::unique_lock lock(mutex_);
  Epoch first = nextEpoch.fetch_add(count);
  if (first + count > stamp::kLastEpoch) {
    reportError("the program has run more blocks and barriers than can be checked");
    _exit(1);
  }
  ranges_.push_back({first, first + count, block});
  return first;
}

std::optional<uint64_t> LaunchOrder::blockOf(Epoch epoch) {
  std::shared_lock lock(mutex_);
  auto found = std::partition_point(ranges_.begin(), ranges_.end(),
                                    [&](const Range& each) { return each.end <= epoch; });
  if (found == ranges_.end() || epoch < found->first) return std::nullopt;
  return found->block;
}

void LaunchOrder::signal(const void* address, uint64_t block, std::optional<Release> release) {
  std::unique_lock lock(mutex_);
  if (release) {
    std::vector<Release>& log = releases_[block];
    release->clock = ++clock_;
    if (clock_ < kMostReleases || log.empty()) {
      log.push_back(*release);
    } else {
      log.back().now = release->now, log.back().barrier = release->now + 1;
      log.back().coversWrites |= release->coversWrites;
    }
  }
  slot(address) = clock_;
}

bool LaunchOrder::wasReleased(Stamp access, bool wrote, uint64_t clock) {
  Epoch epoch = stamp::epoch(access);
  unsigned thread = stamp::thread(access);
  std::optional<uint64_t> block = blockOf(epoch);
  std::shared_lock lock(mutex_);
  auto log = block ? releases_.find(*block) : releases_.end();
  if (log == releases_.end()) return false;
  auto each = std::partition_point(log->second.begin(), log->second.end(),
                                   [&](const Release& release) { return release.now < epoch; });
  for (; each != log->second.end() && each->clock <= clock; ++each)
    if ((each->coversWrites || !wrote) &&
        (each->thread == thread || epoch < each->barrier ||
         (each->thread / 32 == thread / 32 && epoch < each->warp)))
      return true;
  return false;
}

void LaunchOrder::arriveAtGridBarrier() {
  if (++arrivals_ % blocks_ == 0) settled = nextEpoch.load();
}

void BlockOrder::takeRange(Epoch count) {
  if (end_) earlier_.emplace_back(first_, end_);
  first_ = launch.takeEpochs(block_, count);
  end_ = first_ + count;
  now = stamp::from(first_);
}

Epoch BlockOrder::tick() {
  now += stamp::from(1);
  if (stamp::epoch(now) == end_) takeRange(std::min(4 * (end_ - first_), kLargestRange));
  return stamp::epoch(now);
}

bool BlockOrder::isInEarlierRange(Epoch epoch) const {
  auto found = std::partition_point(earlier_.begin(), earlier_.end(),
                                    [&](const auto& range) { return range.second <= epoch; });
  return found != earlier_.end() && found->first <= epoch;
}

void BlockOrder::start(uint64_t block) {
  block_ = block;
  passGridBarrier();
  started = now;
}

void BlockOrder::passGridBarrier() {
  settled = stamp::from(launch.settled);
  takeRange(kFirstRange);
  barrier = now;
  earlier_.clear();
  if (mostAcquired_) std::fill(threads_.begin(), threads_.end(), Thread());
  acquiredByAll_ = mostAcquired_ = 0;
  fenced_ = false;
}

void BlockOrder::passBarrier() {
  barrier = stamp::from(tick());
  acquiredByAll_ = mostAcquired_;
  for (Thread& thread : threads_) thread.hasNews = true;
}

void BlockOrder::meet(unsigned warp, Lanes lanes, bool isWholeWarp) {
  Epoch epoch = tick();
  lanes &= ~0u >> (32 - std::min<size_t>(32, threads_.size() - 32 * warp));
  Thread* threads = &threads_[32 * warp];
  uint64_t acquired = 0;
  forEachLane(lanes, [&](unsigned lane) { acquired = std::max(acquired, threads[lane].acquired); });
  forEachLane(lanes, [&](unsigned lane) { threads[lane] = {acquired, epoch, true}; });
  if (isWholeWarp) {
    wholeMeetings_[warp] = epoch;
    return;
  }
  if (!partialMeetings_[warp]) partialMeetings_[warp] = std::make_unique<Meetings>();
  Meetings& met = *partialMeetings_[warp];
  std::array<Epoch, 32> joined{};
  forEachLane(lanes, [&](unsigned lane) {
    for (unsigned other = 0; other < 32; other++)
      joined[other] = std::max(joined[other], met[lane][other]);
    joined[lane] = epoch;
  });
  forEachLane(lanes, [&](unsigned lane) { met[lane] = joined; });
}

void BlockOrder::signal(unsigned thread, const void* address, bool releases, bool isPolledFor) {
  // A read has its value by then, even without a fence. Selection in place relies on that.
  bool coversWrites = releases || fenced_;
  if (!coversWrites && !isPolledFor) return;
  Thread& own = threads_[thread];
  if (!std::exchange(own.hasNews, own.hasNews && !coversWrites))
    return launch.signal(address, block_, {});
  launch.signal(address, block_,
                {{thread, stamp::epoch(now), own.lastMeeting, stamp::epoch(barrier), coversWrites}});
  tick();
}

void BlockOrder::observe(unsigned thread, const void* address) {
  uint64_t& acquired = threads_[thread].acquired;
  acquired = std::max(acquired, launch.clockAt(address));
  mostAcquired_ = std::max(mostAcquired_, acquired);
}

bool BlockOrder::happensBefore(Stamp access, bool wrote, unsigned thread) {
  if (access < settled) return true;
  if (isOwn(access)) {
    unsigned other = stamp::thread(access), warp = thread / 32;
    if (other == thread || access < barrier) return true;
    const Meetings* met = partialMeetings_[warp].get();
    Epoch since = std::max(wholeMeetings_[warp], met ? (*met)[thread % 32][other % 32] : 0);
    if (other / 32 == warp && stamp::epoch(access) < since) return true;
  }
  if (!mostAcquired_) return false;
  uint64_t acquired = std::max(acquiredByAll_, threads_[thread].acquired);
  return acquired && launch.wasReleased(access, wrote, acquired);
}

}  // namespace anywarp::cpu::check
