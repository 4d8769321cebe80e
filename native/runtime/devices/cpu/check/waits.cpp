#include "devices/cpu/check/waits.h"

#include <algorithm>
#include <map>
#include <utility>

namespace anywarp::cpu::check {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::seconds kPatience{3};

std::atomic<int> waitingHosts{0}, movingWorkers{0};
std::atomic<Clock::time_point> lastMovement;

void stopMoving() {
  lastMovement = Clock::now();
  movingWorkers--;
}

std::string laneName(unsigned lane) { return "lane " + std::to_string(lane % 32); }

}  // namespace

HostWait::HostWait() { waitingHosts++; }
HostWait::~HostWait() { waitingHosts--; }

Waits::Waits(Reporter& reporter, unsigned threads) : reporter_(reporter), threads_(threads) {
  movingWorkers++;
}

Waits::~Waits() {
  if (!isStuck_) stopMoving();
}

void Waits::startBlock() {
  std::fill(threads_.begin(), threads_.end(), Thread());
  progress();
}

void Waits::progress() {
  hasMoved_ = true;
  if (std::exchange(isStuck_, false)) movingWorkers++;
}

void Waits::exit(unsigned thread) {
  threads_[thread].hasExited = true;
  progress();
}

// A lane that has exited counts as arrived. But one that got as far as this write had not left
// early: it went round the operation.
void Waits::wrote(unsigned thread, unsigned site) {
  Thread& self = threads_[thread];
  self.lastWrite = site;
  progress();
  if (self.truant == kNowhere || threads_[self.truant].lastWrite != int(site)) return;
  int truant = std::exchange(self.truant, kNowhere);
  reportMask(self.missedSite, thread, 0, "the mask names a lane that skips this warp operation",
             truant);
}

void Waits::polled(unsigned thread, const void* address, uint64_t value, Reach reach) {
  uint64_t* polls = threads_[thread].polls;
  uint64_t poll = uintptr_t(address) * 0x9e3779b97f4a7c15 + value;
  if (poll != polls[0] && poll != polls[1]) progress();
  if (poll != polls[0]) polls[1] = std::exchange(polls[0], poll);
  reach_ = std::max(reach_, reach);
  lastPoller_ = thread;
}

void Waits::reportMask(unsigned site, unsigned thread, unsigned variety, const std::string& message,
                       int other) {
  reporter_.report("warp-mask", site, thread, variety, [&](Finding& finding) {
    finding.message = message;
    if (other == kNowhere) return;
    if (size_t(other) >= threads_.size()) {
      finding.related.push_back({laneName(other) + " lies beyond the end of the block", {}});
    } else if (threads_[other].hasExited) {
      finding.related.push_back({laneName(other) + " has exited", {}});
    } else {
      unsigned place = reporter_.table.sites[threads_[other].waitsAt].place;
      finding.related.push_back(reporter_.party(laneName(other) + " is held", place, other));
    }
  });
}

void Waits::meet(unsigned warp, Lanes group, Lanes mask, Lanes live) {
  unsigned base = 32 * warp, first = base + __builtin_ctz(group);
  int site = threads_[first].waitsAt;
  forEachLane(group, [&](unsigned lane) { threads_[base + lane].shuffles = false; });
  if (Lanes unnamed = group & ~mask)
    reportMask(site, base + __builtin_ctz(unnamed), 1, "the mask leaves out the calling lane");
  if (Lanes elsewhere = mask & live & ~group)
    return reportMask(site, first, 2, "deadlock: the mask names a lane that waits elsewhere",
                      base + __builtin_ctz(elsewhere));
  forEachLane(mask & ~live, [&](unsigned lane) {
    if (base + lane >= threads_.size() || threads_[base + lane].waitsAt >= site) return;
    if (threads_[base + lane].lastWrite <= site) return;
    forEachLane(group, [&](unsigned member) {
      threads_[base + member].truant = base + lane, threads_[base + member].missedSite = site;
    });
  });
}

void Waits::readAbsentLane(unsigned thread, unsigned lane) {
  unsigned source = thread / 32 * 32 + lane;
  // The lane's absence has a report of its own if it is only waiting elsewhere.
  if (!threads_[thread].shuffles || (source < threads_.size() && !threads_[source].hasExited))
    return;
  reportMask(threads_[thread].waitsAt, thread, 3, "the shuffle reads a lane that never arrives",
             source);
}

bool Waits::isDeadlocked() {
  Reach reach = std::exchange(reach_, Nothing);
  if (std::exchange(hasMoved_, false)) return false;
  Clock::time_point now = Clock::now();
  if (!std::exchange(isStuck_, true)) stuckSince_ = now, stopMoving();
  if (reach == Host || (reach == Device && (movingWorkers || !waitingHosts))) lastMovement = now;
  if (reach == Nothing || reach == Host) return false;
  if (now - (reach == Block ? stuckSince_ : lastMovement.load()) < kPatience) return false;

  std::map<unsigned, std::vector<unsigned>> waiting;
  for (unsigned thread = 0; thread < threads_.size(); thread++)
    if (!threads_[thread].hasExited && threads_[thread].waitsAt != kNowhere)
      waiting[reporter_.table.sites[threads_[thread].waitsAt].place].push_back(thread);
  int site = std::max(threads_[lastPoller_].waitsAt, 0);
  reporter_.report("deadlock", site, lastPoller_, 0, [&](Finding& finding) {
    finding.message = "deadlock: this loop waits for a change that no thread can make";
    for (const auto& [place, threads] : waiting)
      finding.related.push_back(
          reporter_.party(counted(threads.size(), "thread") + " held, first", place, threads[0]));
  });
  return true;
}

}  // namespace anywarp::cpu::check
