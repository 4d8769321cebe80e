// One thread for work that only makes later launches faster. The program never waits for it.
#pragma once

#include <chrono>
#include <functional>
#include <mutex>

namespace anywarp::background {

// Runs `job` no sooner than after `delay`, unless the program has ended by then. Jobs take at most
// a quarter of the time, and their errors are only notes.
void schedule(std::chrono::milliseconds delay, std::function<void()> job);

// A job holds this while it uses a device, whose driver may shut down at exit. After exit has
// begun it never returns.
std::unique_lock<std::mutex> delayExit();

}  // namespace anywarp::background
