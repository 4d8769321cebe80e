// What a command group function has asked for so far.
#pragma once

#include "sycl/command.h"
#include "sycl/launch.h"

namespace sycl::detail {

struct Recording {
  explicit Recording(const std::shared_ptr<Queue>& queue);

  // Throws unless this is the group's first action.
  void claim();
  void setDeviceWork(std::function<void(Queue&)> work);
  std::shared_ptr<Command> submit();

  struct Held {
    std::shared_ptr<Storage> storage;
    Need need;
  };
  const std::shared_ptr<Command> command;
  std::vector<Held> needs;
  Launch launch;
  bool hasAction = false;
};

}  // namespace sycl::detail
