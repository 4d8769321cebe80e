#include "sycl/queue.h"

#include <chrono>
#include <utility>

#include "sycl/command.h"
#include "sycl/recording.h"

namespace sycl {
namespace detail {

std::uint64_t nanosecondsNow() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Queue::Queue(const context& owner, const device& on, async_handler handler,
             const property_list& given)
    : owner(owner),
      on(on),
      properties(given),
      isInOrder(given.has_property<property::queue::in_order>()),
      isProfiled(given.has_property<property::queue::enable_profiling>()),
      handler_(std::move(handler)) {
  UsingDevice current(on);
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a queue");
  if (!isProfiled) return;
  check(cudaEventCreate(&epoch), "create a queue");
  check(cudaEventRecord(epoch, stream), "create a queue");
  check(cudaEventSynchronize(epoch), "create a queue");
  epochTime = nanosecondsNow();
}

Queue::~Queue() {
  if (cudaError_t code = cudaStreamSynchronize(stream); isNews(code)) noteWait(code);
  if (scratch_) cudaFree(scratch_);
  if (epoch) cudaEventDestroy(epoch);
  cudaStreamDestroy(stream);
  deliverLastErrors();
}

void Queue::deliverLastErrors() noexcept {
  try {
    deliverErrors();
  } catch (...) {
    reportAndTerminate(exception_list({std::current_exception()}));
  }
}

bool Queue::noteWait(cudaError_t code) {
  if (!code) return true;
  std::lock_guard lock(errorsMutex_);
  if (!std::exchange(fault_, code) && (handler_ || isNews(code)))
    errors_.push_back(std::make_exception_ptr(errorFor(code, "finish a kernel")));
  return false;
}

void Queue::addError(std::exception_ptr error) {
  std::lock_guard lock(errorsMutex_);
  errors_.push_back(error);
}

void Queue::deliverErrors() {
  std::unique_lock lock(errorsMutex_);
  if (errors_.empty()) return;
  exception_list errors(std::exchange(errors_, {}));
  lock.unlock();
  if (!handler_) reportAndTerminate(errors);
  handler_(errors);
}

void Queue::terminateIfUnhandled() {
  if (!handler_) deliverErrors();
}

void Queue::throwIfUnhandled() {
  std::lock_guard lock(errorsMutex_);
  if (handler_) return;
  if (errors_.empty()) return check(fault_, "finish a kernel");
  std::exception_ptr first = errors_.front();
  errors_.erase(errors_.begin());
  std::rethrow_exception(first);
}

char* Queue::scratch(size_t bytes) {
  if (bytes > scratchBytes_) {
    scratchBytes_ = 0;
    check(cudaFree(std::exchange(scratch_, nullptr)), "free memory");
    check(cudaMalloc(&scratch_, bytes), "allocate memory for a reduction");
    scratchBytes_ = bytes;
  }
  return static_cast<char*>(scratch_);
}

}  // namespace detail

namespace {

const context& defaultContext() {
  static const context& shared = *new context(platform());
  return shared;
}

}  // namespace

queue::queue(const context& shared, const device& on, const async_handler& handler,
             Properties given) {
  const auto& [devices, fallback] = *shared.state_;
  if (!std::count(devices.begin(), devices.end(), on))
    detail::fail(errc::invalid, "the queue's device is not in its context");
  auto made = std::make_shared<detail::Queue>(shared, on, handler ? handler : fallback, given);
  // Commands and their threads may outlive the program's last copy, and what its handler uses.
  state_ = {made.get(),
            [made](detail::Queue*) mutable { std::exchange(made, nullptr)->deliverLastErrors(); }};
}
queue::queue(const context& shared, const device& on, Properties given)
    : queue(shared, on, nullptr, given) {}
queue::queue(const device& on, const async_handler& handler, Properties given)
    : queue(defaultContext(), on, handler, given) {}
queue::queue(const device& on, Properties given) : queue(on, nullptr, given) {}
queue::queue(const async_handler& handler, Properties given) : queue(device(), handler, given) {}
queue::queue(Properties given) : queue(device(), given) {}

context queue::get_context() const { return state_->owner; }
device queue::get_device() const { return state_->on; }
const property_list& queue::properties() const { return state_->properties; }

void queue::wait() {
  detail::Command::waitForAll(*state_);
  state_->throwIfUnhandled();
}

void queue::wait_and_throw() {
  detail::Command::waitForAll(*state_);
  throw_asynchronous();
}

void queue::throw_asynchronous() { state_->deliverErrors(); }

event queue::record(void* group, void (*run)(void*, handler&)) {
  detail::Recording recording(state_->shared_from_this());
  handler into(recording);
  run(group, into);
  return event(recording.submit());
}

event queue::ext_oneapi_submit_barrier() {
  return submit([](handler& group) { group.ext_oneapi_barrier(); });
}

event queue::ext_oneapi_submit_barrier(Events earlier) {
  return submit([&](handler& group) { group.ext_oneapi_barrier(earlier); });
}

}  // namespace sycl
