// A buffer's copies, and the commands that use them. All of it is settled when a command is
// submitted: which copies will be current once that has run, and what it must follow.
#pragma once

#include <map>
#include <optional>

#include "sycl/command.h"

namespace sycl::detail {

class Storage : public std::enable_shared_from_this<Storage> {
 public:
  Storage(size_t bytes, size_t alignment, void* host, std::shared_ptr<const void> owner);
  // Waits for the commands, and writes the contents back.
  ~Storage();

  // Guards every storage, and makes the order of commands the same in all of them.
  static std::mutex& mutex();

  // A null `on` is the host.
  void* address(const device* on);
  void* initialData();

  // A command takes these three steps, each for all of its needs. A null `queue` is the host.
  // The first enters the transfers that it needs, and adds them to `transfers`.
  void fetch(const std::shared_ptr<Queue>& queue, Use use, Commands& transfers);
  Commands conflicts(Use use, bool withLoans) const;
  void noteUse(const std::shared_ptr<Queue>& queue, Use use, const std::shared_ptr<Command>& user);

  std::optional<std::function<void(const void*)>> finalData;
  bool writesBack = true;

 private:
  struct Copy {
    void* address = nullptr;
    bool isCurrent = false;
    std::shared_ptr<Queue> queue;  // The last to use it.
  };
  struct Loan {
    std::shared_ptr<Command> command;
    bool writes;
  };

  Copy& copyFor(const std::shared_ptr<Queue>& queue);
  void transfer(Copy& to, const Copy& from, const std::shared_ptr<Queue>& queue,
                Commands& transfers);
  void writeBack();

  const size_t bytes_, alignment_;
  void* const given_;
  const std::shared_ptr<const void> owner_;
  Copy host_;
  std::map<int, Copy> onDevices_;
  std::shared_ptr<Command> writer_;
  Commands readers_;
  std::vector<Loan> loans_;
};

}  // namespace sycl::detail
