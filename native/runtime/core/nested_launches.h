// Dynamic parallelism, on any device. A kernel only logs the work that it starts, and that work
// runs once the kernel has ended, depth first. This order suits every stream and event.
#pragma once

#include <deque>
#include <mutex>
#include <unordered_map>

#include "core/launch_log.h"
#include "core/program.h"

namespace anywarp {

// One program's, on one device.
class NestedLaunches {
 public:
  // How a queue runs one command, and how it waits for those that it was given.
  struct Executor {
    std::function<void(Command&&)> run;
    std::function<void()> wait;
  };

  NestedLaunches(Program& program, Context& context, char* variable);
  ~NestedLaunches();

  // Runs a launch and all its descendants. A failure becomes the device's fault.
  void run(Launch parent, const Executor& executor);

 private:
  void createLog(const Executor& executor);
  std::vector<LoggedWork> runAndReadLog(Launch parent, const Executor& executor);
  void schedule(const std::vector<LoggedWork>& logged, std::deque<Command>& pending);
  Command commandFor(const LoggedWork& work);

  Program& program_;
  Context& context_;
  char* const variable_;  // Where kernels find the log's address.
  std::unordered_map<uint64_t, size_t> kernelsById_;
  std::mutex logMutex_;
  LaunchLog* log_ = nullptr;
};

}  // namespace anywarp
