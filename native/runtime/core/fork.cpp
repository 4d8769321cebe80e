#include "core/fork.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <tuple>

#include "core/status.h"

namespace anywarp {

void watchForForks() {
  pthread_atfork(nullptr, nullptr, [] { isForkedCopy = true; });
}

void refuseForkedCopy() {
  // It takes no lock: a thread that was not copied may hold any of them.
  static std::atomic<bool> said{false};
  constexpr char kMessage[] =
      "anywarp: error: this process was forked from one that had used a device, so it cannot; "
      "fork before the first call, or exec\n";
  if (!said.exchange(true)) std::ignore = write(STDERR_FILENO, kMessage, sizeof kMessage - 1);
  fail(cudaErrorInitializationError);
}

}  // namespace anywarp
