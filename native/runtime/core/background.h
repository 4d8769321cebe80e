// One thread for work that only makes later launches faster. The program never waits for it.
#pragma once

#include <chrono>
#include <functional>

namespace anywarp::background {

// Runs `job` no sooner than after `delay`, unless the program has ended by then. Jobs take at most
// a quarter of the time, and their errors are only notes.
void schedule(std::chrono::milliseconds delay, std::function<void()> job);

}  // namespace anywarp::background
