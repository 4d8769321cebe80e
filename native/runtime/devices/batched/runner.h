// Runs commands on one channel, and reads what their kernels leave in the mailbox.
#pragma once

#include <deque>

#include "devices/batched/kernel.h"
#include "devices/batched/kernel_abi.h"

namespace anywarp::batched {

class Runner {
 public:
  explicit Runner(BatchedDevice& device) : device_(device), channel_(device.openChannel()) {}

  // Takes any but a HostCall. The work may be held back until `finish`.
  void run(Command&& command);
  void finish();

 private:
  void start(Launch& launch);
  char* mailbox();
  char* spill(Launch& launch);
  void readMailbox(const LoadedKernel& kernel);
  void deliver(const LoadedKernel& kernel, size_t bytes);

  BatchedDevice& device_;
  std::unique_ptr<Channel> channel_;
  std::deque<Command> unfinished_;
  std::shared_ptr<char> mailbox_, spilled_;
};

}  // namespace anywarp::batched
