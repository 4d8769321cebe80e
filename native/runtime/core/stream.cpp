#include "core/stream.h"

#include "core/context.h"
#include "core/fork.h"
#include "core/handles.h"
#include "core/profile.h"
#include "graph/capture.h"
#include "platform/per_thread.h"

namespace anywarp {
namespace {

std::atomic<unsigned long long> streamsMade{0};
thread_local bool defaultIsPerThread = false;

auto& streams() {
  static auto& table = *new HandleTable<cudaStream_t, Stream>;
  return table;
}

auto& events() {
  static auto& table = *new HandleTable<cudaEvent_t, Event>;
  return table;
}

std::shared_ptr<Stream> perThreadStream() {
  struct Owned {
    std::vector<std::shared_ptr<Stream>> byDevice;
    ~Owned() {
      for (auto& stream : byDevice)
        if (stream && !isForkedCopy) stream->context.retire(stream);
    }
  };
  Owned& owned = platform::perThread<Owned>();
  Context& context = Context::current();
  owned.byDevice.resize(Context::count());
  auto& stream = owned.byDevice[context.ordinal];
  if (!stream) stream = context.addStream({});
  return stream;
}

}  // namespace

Stream::Stream(Context& context, const QueueOptions& options)
    : context(context),
      options(options),
      id(++streamsMade),
      queue_(context.device.createQueue(options)) {}

template <class Action>
auto Stream::inOrder(bool addsWork, Action action) {
  if (isCapturing()) capture::refuse(*this, cudaErrorStreamCaptureUnsupported);
  if (options.isLegacyDefault) capture::checkLegacyStream(context);
  if (!options.blocking || context.device.ordersDefaultStream()) return action();
  DefaultStreamOrder& order = context.order;
  std::lock_guard lock(order.mutex);
  if (options.isLegacyDefault) {
    // Only streams with new work are listed, so idle ones cost nothing.
    for (const auto& ahead : order.streamsAhead) {
      queue_->waitFor(ahead->queue_->mark(false));
      ahead->aheadOfDefault_ = false;
    }
    order.streamsAhead.clear();
    order.defaultWork += addsWork;
  } else if (addsWork) {
    if (std::exchange(defaultWorkSeen_, order.defaultWork) != order.defaultWork)
      queue_->waitFor(context.defaultStream->queue_->mark(false));
    if (!std::exchange(aheadOfDefault_, true)) order.streamsAhead.push_back(shared_from_this());
  }
  return action();
}

void Stream::submit(Command&& command) {
  inOrder(true, [&] {
    if (profile::isOn()) return profile::submit(context, *queue_, std::move(command));
    queue_->submit(std::move(command));
  });
}

void Stream::call(cudaHostFn_t function, void* data) {
  if (isCapturing()) return capture::add(*this, graph::HostWork{{function, data}});
  submit(HostCall{[function, data, device = &context.device] {
    device->flushOutput();
    InCallback marked;
    if (!device->fault) function(data);
  }});
}

std::shared_ptr<Marker> Stream::mark(bool timed) {
  if (isCapturing()) return capture::mark(*this);
  return inOrder(true, [&] { return queue_->mark(timed); });
}

void Stream::waitFor(std::shared_ptr<Marker> marker) {
  if (isCapturing() || capture::isCaptured(*marker)) return capture::waitFor(*this, *marker);
  inOrder(true, [&] { queue_->waitFor(std::move(marker)); });
}

void Stream::synchronize() {
  inOrder(false, [] {});
  queue_->synchronize();
  profile::collect();
  context.afterWaiting();
}

bool Stream::idle() {
  inOrder(false, [] {});
  bool done = queue_->idle();
  if (done) context.device.flushOutput();
  context.checkFault();
  return done;
}

void Event::record(Stream& stream) {
  require(&stream.context == &context, cudaErrorInvalidResourceHandle);
  std::shared_ptr<Marker> fresh = stream.mark(isTimed());
  std::lock_guard lock(mutex_);
  marker_.swap(fresh);
}

std::shared_ptr<Marker> Event::marker() {
  std::lock_guard lock(mutex_);
  return marker_;
}

PerThreadDefault::PerThreadDefault() { defaultIsPerThread = true; }
PerThreadDefault::~PerThreadDefault() { defaultIsPerThread = false; }

std::shared_ptr<Stream> findStream(cudaStream_t handle) {
  if (!handle && defaultIsPerThread) return perThreadStream();
  if (!handle || handle == cudaStreamLegacy) return Context::current().defaultStream;
  if (handle == cudaStreamPerThread) return perThreadStream();
  std::shared_ptr<Stream> stream = streams().find(handle);
  stream->context.checkFault();
  return stream;
}

cudaStream_t createStream(const QueueOptions& options) {
  return streams().add(Context::current().addStream(options));
}

void destroyStream(cudaStream_t handle) {
  std::shared_ptr<Stream> stream = streams().remove(handle);
  stream->context.retire(stream);
}

std::shared_ptr<Event> findEvent(cudaEvent_t handle) {
  std::shared_ptr<Event> event = events().find(handle);
  event->context.checkFault();
  return event;
}

cudaEvent_t createEvent(unsigned flags) {
  return events().add(std::make_shared<Event>(Context::current(), flags));
}

void destroyEvent(cudaEvent_t handle) { events().remove(handle); }

void destroyHandlesOf(const Context& context) {
  events().removeIf([&](Event& event) { return &event.context == &context; });
  streams().removeIf([&](Stream& stream) {
    if (&stream.context != &context) return false;
    stream.context.retire(stream.shared_from_this());
    return true;
  });
}

}  // namespace anywarp
