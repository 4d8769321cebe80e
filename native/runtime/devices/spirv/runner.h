// Runs commands on one channel, and reads what their kernels leave in the mailbox.
#pragma once

#include <deque>

#include "devices/spirv/kernel.h"
#include "devices/spirv/kernel_abi.h"

namespace anywarp::spirv {

class Runner {
 public:
  explicit Runner(SpirvDevice& device) : device_(device), channel_(device.openChannel()) {}

  // Takes any but a HostCall. The work may be held back until `finish`.
  void run(Command&& command);
  void finish();

 private:
  void start(Launch& launch);
  char* mailbox();
  char* spill(Launch& launch);
  void readMailbox(const LoadedKernel& kernel);
  void deliver(const LoadedKernel& kernel, size_t bytes);

  SpirvDevice& device_;
  std::unique_ptr<Channel> channel_;
  std::deque<Command> unfinished_;
  std::shared_ptr<char> mailbox_, spilled_;
};

}  // namespace anywarp::spirv
