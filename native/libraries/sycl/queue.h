// What the copies of a `queue` share: a stream, and the errors that nobody has been told of.
#pragma once

#include "sycl/errors.h"

#include <atomic>
#include <list>
#include <mutex>

namespace sycl::detail {

struct ContextState {
  std::vector<device> devices;
  async_handler handler;
};

class Queue : public std::enable_shared_from_this<Queue> {
 public:
  Queue(const context& owner, const device& on, async_handler handler, const property_list& given);
  // Waits for the stream, so that no fault goes unseen.
  ~Queue();

  // Keeps the failure of a wait as an error of this queue. True if there was none.
  bool noteWait(cudaError_t code);
  void addError(std::exception_ptr error);
  // Gives the errors to the handler.
  void deliverErrors();
  void deliverLastErrors() noexcept;
  // Nobody would ever ask for the errors of a queue without a handler, so each wait throws them.
  void throwIfUnhandled();
  void terminateIfUnhandled();

  // Device memory for the command that is being issued. Later ones reuse it.
  char* scratch(size_t bytes);

  const context owner;
  const device on;
  const property_list properties;
  const bool isInOrder, isProfiled;
  cudaStream_t stream = nullptr;
  // One moment by the device's clock and by the host's, if the queue is profiled.
  cudaEvent_t epoch = nullptr;
  std::uint64_t epochTime = 0;

 private:
  friend class Command;

  const async_handler handler_;
  std::mutex errorsMutex_;
  std::vector<std::exception_ptr> errors_;
  cudaError_t fault_ = cudaSuccess;

  // Guarded by the mutex of the links between commands.
  std::list<Command*> unsettled_;
  Command* gate_ = nullptr;  // The unsettled command that all later ones must follow.

  std::atomic<bool> hasHadGate_{false};

  std::mutex issuing_;
  std::weak_ptr<Command> lastIssued_;
  void* scratch_ = nullptr;
  size_t scratchBytes_ = 0;
};

std::uint64_t nanosecondsNow();

}  // namespace sycl::detail
