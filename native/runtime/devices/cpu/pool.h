// The persistent threads that drain queues and share out their jobs.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "platform/system.h"

namespace anywarp::cpu {

using Clock = std::chrono::steady_clock;

// Guards a few instructions at a time; a mutex would put a waiter to sleep for far longer.
class SpinLock {
 public:
  void lock() {
    for (int tries = 0; held_.load(std::memory_order_relaxed) ||
                        held_.exchange(true, std::memory_order_acquire);)
      ++tries < 200 ? platform::relax() : std::this_thread::yield();
  }
  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> held_{false};
};

// Something that one thread must run, and that may take any time: a queue with work in it.
class Task {
 public:
  virtual ~Task() = default;
  virtual void run() = 0;
};

// Items that any number of threads may share. They are started in order.
class Job {
 public:
  Job(const Task& owner, uint64_t items) : owner(owner), items_(items) {}
  virtual ~Job() = default;
  virtual void work() = 0;

  bool hasItems() const { return next_.load(std::memory_order_relaxed) < items_; }

  const Task& owner;

 protected:
  // Takes up to `most` items, and fewer as the end nears so that threads finish together.
  bool claim(uint64_t most, uint64_t& first, uint64_t& end);
  void abandon() { next_ = items_; }

 private:
  friend class Pool;
  const uint64_t items_;
  alignas(64) std::atomic<uint64_t> next_{0};
  alignas(64) std::atomic<unsigned> helpers_{0};
  unsigned recruits_ = 0;
  uint64_t finishedAtLastStall_ = 0;
};

class Pool {
 public:
  static Pool& instance();

  unsigned cores() const { return cores_; }

  // Some thread will run the task soon, however busy the others are.
  void schedule(std::shared_ptr<Task> task);

  // Works on the job with whoever else is free, and returns when it is done. Sleeping threads
  // are woken only if it is `lengthy`.
  void share(Job& job, bool lengthy);

  // Adds a thread to a job beyond the number of cores, for items that wait on later ones.
  void recruit(Job& job);

  // A host thread that waits for a task does its work instead, when there is any to take.
  // `drain` is called if the task had not started. Returns whether anything was done.
  template <class Drain>
  bool assist(const Task& task, Drain drain) {
    if (withdraw(task)) {
      drain();
      busy_--;
      return true;
    }
    return helpWithJobOf(task);
  }

  // Changes whenever there is new work.
  unsigned epoch() const { return epoch_.load(std::memory_order_acquire); }
  bool hasFreeCore() const { return busy_.load(std::memory_order_relaxed) < cores_; }

  static constexpr std::chrono::microseconds kSpinTime{200};

 private:
  using Lock = std::unique_lock<SpinLock>;

  Pool();
  bool withdraw(const Task& task);
  bool helpWithJobOf(const Task& task);
  bool helpWithJob(Lock& lock, const Task* owner);
  void rouse(Lock& lock, unsigned wanted);
  void serve();
  bool spinForWork(Lock& lock);

  const unsigned cores_;
  SpinLock lock_;
  std::condition_variable_any wake_;
  std::deque<std::shared_ptr<Task>> ready_;
  std::vector<Job*> jobs_;
  unsigned threads_ = 0, sleeping_ = 0, wakeCalls_ = 0;
  unsigned looking_ = 0;  // Threads that will look for work before they sleep.
  std::atomic<unsigned> busy_{0};
  alignas(64) std::atomic<unsigned> epoch_{0};
};

}  // namespace anywarp::cpu
