#include "devices/cpu/pool.h"

#include <algorithm>
#include <utility>

#include "core/status.h"

namespace anywarp::cpu {
namespace {

constexpr unsigned kMostThreads = 4096;

unsigned chooseCores() {
  const char* name = "ANYWARP_CPU_THREADS";
  unsigned usual = setting(name).empty() ? platform::takeShareOfCores() : platform::usableCores();
  return numericSetting(name, usual, 1, 1024);
}

}  // namespace

bool Job::claim(uint64_t most, uint64_t& first, uint64_t& end) {
  uint64_t taken = next_.load(std::memory_order_relaxed);
  if (taken >= items_) return false;
  uint64_t count = std::clamp<uint64_t>((items_ - taken) / (4 * Pool::instance().cores()), 1, most);
  first = next_.fetch_add(count, std::memory_order_relaxed);
  end = std::min(first + count, items_);
  return first < items_;
}

Pool& Pool::instance() {
  static Pool& pool = *new Pool;
  return pool;
}

Pool::Pool() : cores_(chooseCores()) {}

void Pool::schedule(std::shared_ptr<Task> task) {
  Lock lock(lock_);
  ready_.push_back(std::move(task));
  rouse(lock, ready_.size());
}

// Announces new work, makes sure that `wanted` threads will look for it, and unlocks.
void Pool::rouse(Lock& lock, unsigned wanted) {
  unsigned missing = wanted - std::min(wanted, looking_);
  unsigned woken = std::min(missing, sleeping_);
  unsigned started = std::min(missing - woken, kMostThreads - threads_);
  sleeping_ -= woken;
  wakeCalls_ += woken;
  threads_ += started;
  looking_ += woken + started;
  lock.unlock();
  epoch_.fetch_add(1, std::memory_order_release);
  while (woken--) wake_.notify_one();
  while (started--) std::thread([this] { serve(); }).detach();
}

void Pool::share(Job& job, bool lengthy) {
  Lock lock(lock_);
  jobs_.push_back(&job);
  unsigned freeCores = cores_ - std::min(cores_, busy_.load());
  rouse(lock, ready_.size() + (lengthy ? std::min<uint64_t>(freeCores, job.items_ - 1) : 0));
  job.work();
  lock.lock();
  jobs_.erase(std::find(jobs_.begin(), jobs_.end(), &job));
  lock.unlock();
  for (int tries = 0; job.helpers_.load(std::memory_order_acquire) != 0; tries++) {
    if (tries < 2000) {
      platform::relax();
    } else if (tries < 10000) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
  }
}

void Pool::recruit(Job& job) {
  Lock lock(lock_);
  if (!job.hasItems() || job.recruits_ > 0) return;
  // While items go on finishing, those that wait are only contending, and more threads would hurt.
  uint64_t finished = job.next_ - job.helpers_;
  if (std::exchange(job.finishedAtLastStall_, finished) != finished) return;
  job.recruits_++;
  rouse(lock, ready_.size() + 1);
}

bool Pool::withdraw(const Task& task) {
  Lock lock(lock_);
  auto found = std::find_if(ready_.begin(), ready_.end(), [&](auto& t) { return t.get() == &task; });
  if (found == ready_.end()) return false;
  ready_.erase(found);
  busy_++;
  return true;
}

bool Pool::helpWithJobOf(const Task& task) {
  Lock lock(lock_);
  return helpWithJob(lock, &task);
}

bool Pool::helpWithJob(Lock& lock, const Task* owner) {
  auto found = std::find_if(jobs_.begin(), jobs_.end(), [&](Job* job) {
    return (!owner || &job->owner == owner) && job->hasItems() && (hasFreeCore() || job->recruits_);
  });
  if (found == jobs_.end()) return false;
  Job& job = **found;
  job.recruits_ = 0;
  job.helpers_++;
  busy_++;
  looking_ -= !owner;
  lock.unlock();
  job.work();
  busy_--;
  job.helpers_.fetch_sub(1, std::memory_order_release);
  lock.lock();
  looking_ += !owner;
  return true;
}

// Spinning answers the next launch in well under a microsecond, but must leave the host a core.
bool Pool::spinForWork(Lock& lock) {
  if (looking_ >= cores_ || looking_ + busy_ > cores_) return false;
  unsigned seen = epoch();
  lock.unlock();
  for (auto deadline = Clock::now() + kSpinTime; epoch() == seen && Clock::now() < deadline;)
    for (int i = 0; i < 8; i++) platform::relax();
  lock.lock();
  return epoch() != seen;
}

void Pool::serve() {
  platform::nameThisThread("anywarp-worker");
  Lock lock(lock_);
  for (bool mayWait = true;;) {
    if (!ready_.empty()) {
      std::shared_ptr<Task> task = std::move(ready_.front());
      ready_.pop_front();
      busy_++, looking_--;
      lock.unlock();
      task->run();
      task.reset();
      lock.lock();
      busy_--, looking_++;
      mayWait = true;
    } else if (helpWithJob(lock, nullptr)) {
      mayWait = true;
    } else if (mayWait) {
      mayWait = spinForWork(lock);
    } else {
      looking_--, sleeping_++;
      wake_.wait(lock, [this] { return wakeCalls_ > 0; });
      wakeCalls_--;
      mayWait = true;
    }
  }
}

}  // namespace anywarp::cpu
