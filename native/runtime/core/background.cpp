#include "core/background.h"

#include <signal.h>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "core/status.h"
#include "platform/system.h"

namespace anywarp::background {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kRestPerWork = 3;

struct Worker {
  Worker() {
    // The program's signals are for its own threads.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    std::thread([this] { serve(); }).detach();
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
  }

  void serve() {
    platform::nameThisThread("anywarp-refine");
    demoteErrorsOnThisThread();
    for (;;) {
      std::unique_lock lock(mutex);
      arrived.wait(lock, [&] { return !jobs.empty(); });
      auto [due, job] = std::move(jobs.front());
      jobs.pop_front();
      lock.unlock();
      std::this_thread::sleep_until(due);
      auto start = Clock::now();
      try {
        job();
      } catch (...) {
        debug(1, "a kernel stays as it is, since specialising it failed");
      }
      std::this_thread::sleep_for(kRestPerWork * (Clock::now() - start));
    }
  }

  std::mutex mutex;
  std::condition_variable arrived;
  std::deque<std::pair<Clock::time_point, std::function<void()>>> jobs;
};

Worker& worker() {
  static Worker& instance = *new Worker;
  return instance;
}

}  // namespace

void schedule(std::chrono::milliseconds delay, std::function<void()> job) {
  std::lock_guard lock(worker().mutex);
  worker().jobs.emplace_back(Clock::now() + delay, std::move(job));
  worker().arrived.notify_one();
}

}  // namespace anywarp::background
