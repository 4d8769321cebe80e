// Commands and their order.
//
// A stream never waits for the host. A command that follows a host task or a host accessor is held
// here instead, and issued by whichever thread ends the last of those. So submitting does not
// block, and a held command holds up only those that depend on it.
#pragma once

#include <atomic>

#include "sycl/queue.h"

namespace sycl::detail {

using Commands = std::vector<std::shared_ptr<Command>>;

class Command : public std::enable_shared_from_this<Command> {
 public:
  // With no queue it stands for a host accessor, and lasts until `finish`.
  explicit Command(std::shared_ptr<Queue> queue) : queue(std::move(queue)) {}
  ~Command();

  // A gate is followed by all later commands of its queue. A barrier also follows all earlier ones.
  enum class Order { none, usual, gate, barrier };

  // These two describe the command, before it is entered. Null is allowed.
  void follow(std::shared_ptr<Command> earlier);
  // Without this it ignores the queue's order, as a buffer's transfers do.
  void keepQueueOrder(Order order) { order_ = order; }

  // Takes its place among the others, but does not yet start.
  void enter();
  // Lets it start. Returns the error if it starts at once and fails; any later one is the queue's.
  std::exception_ptr release();
  void finish();

  // False if the device has faulted.
  bool wait();
  static void waitForAll(Queue& queue);
  // Whether to wait for `later` is also to wait for this one.
  bool isImpliedBy(const Command& later) const;

  info::event_command_status status();
  Times times(bool waits);
  Commands blockers() const;

  const std::shared_ptr<Queue> queue;
  // At most one of these is set.
  std::function<void(Queue&)> deviceWork;
  std::function<void()> hostWork;

 private:
  // From `issued` on it is settled: the stream keeps its order.
  enum class Stage { held, started, issued, complete };

  std::exception_ptr start(Commands& ready, bool isLate);
  void issue(Commands earlier);
  void startThread(Commands earlier);
  void runOnHost(Commands earlier);
  void settle(Stage stage, Commands& ready);
  static void startAll(Commands ready);
  cudaEvent_t marker();
  cudaEvent_t recordEvent();

  std::atomic<Stage> stage_{Stage::held};
  Order order_ = Order::none;
  bool isOnHost_ = false;
  std::list<Command*>::iterator place_;
  Commands earlier_, followers_;
  size_t blockers_ = 1;  // Its submitter is the first.
  // Made only if somebody may still ask, since most events are dropped at once.
  std::atomic<cudaEvent_t> end_{nullptr};
  cudaEvent_t begin_ = nullptr;
  Times times_ = {};
};

// Releases each, and throws the first error.
void releaseAll(const Commands& commands);

}  // namespace sycl::detail
