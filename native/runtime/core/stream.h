// Streams and events.
#pragma once

#include <mutex>

#include "core/device.h"

namespace anywarp {

class Context;

constexpr int kGreatestPriority = -5;

class Stream : public std::enable_shared_from_this<Stream> {
 public:
  Stream(Context& context, const QueueOptions& options);

  // A stream that is capturing refuses commands: its callers give it nodes instead.
  bool isCapturing() const { return capturing.load(std::memory_order_relaxed); }
  void submit(Command&& command);
  void call(cudaHostFn_t function, void* data);
  void prefetch(const void* pointer, size_t bytes, Device* place) {
    queue_->prefetch(pointer, bytes, place);
  }
  std::shared_ptr<Marker> mark(bool timed);
  void waitFor(std::shared_ptr<Marker> marker);
  void synchronize();
  bool idle();

  Context& context;
  const QueueOptions options;
  const unsigned long long id;
  std::atomic<bool> capturing{false};
  // Hints, kept only to be read back.
  cudaAccessPolicyWindow accessPolicy = {};
  cudaSynchronizationPolicy syncPolicy = cudaSyncPolicyAuto;

 private:
  friend class Context;

  // Runs `action` on the queue, after the waits that the legacy default stream calls for.
  template <class Action>
  auto inOrder(bool addsWork, Action action);

  std::unique_ptr<Queue> queue_;
  uint64_t defaultWorkSeen_ = 0;
  bool aheadOfDefault_ = false;
};

class Event {
 public:
  Event(Context& context, unsigned flags) : context(context), flags(flags) {}

  bool isTimed() const { return !(flags & cudaEventDisableTiming); }
  void record(Stream& stream);
  // Null until the event is first recorded.
  std::shared_ptr<Marker> marker();

  Context& context;
  const unsigned flags;

 private:
  std::mutex mutex_;
  std::shared_ptr<Marker> marker_;
};

// While one lives, stream 0 means cudaStreamPerThread on this thread.
struct PerThreadDefault {
  PerThreadDefault();
  PerThreadDefault(const PerThreadDefault&) = delete;
  ~PerThreadDefault();
};

// Handles are checked, so a stale one is an error and never a crash.
std::shared_ptr<Stream> findStream(cudaStream_t handle);
cudaStream_t createStream(const QueueOptions& options);
void destroyStream(cudaStream_t handle);

std::shared_ptr<Event> findEvent(cudaEvent_t handle);
cudaEvent_t createEvent(unsigned flags);
void destroyEvent(cudaEvent_t handle);

// Invalidates a context's stream and event handles.
void destroyHandlesOf(const Context& context);

}  // namespace anywarp
