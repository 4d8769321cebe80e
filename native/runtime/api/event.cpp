#include "core/context.h"
#include "entries.h"
#include "graph/capture.h"

namespace anywarp::api {

void EventCreate(cudaEvent_t* event) { EventCreateWithFlags(event, cudaEventDefault); }

void EventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  require(event && flags < 2 * cudaEventInterprocess);
  require(!(flags & cudaEventInterprocess) || flags & cudaEventDisableTiming);
  *event = createEvent(flags);
}

void EventDestroy(cudaEvent_t event) { destroyEvent(event); }

void EventRecord(cudaEvent_t event, cudaStream_t stream) {
  findEvent(event)->record(*findStream(stream));
}

void EventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  require(flags <= cudaEventRecordExternal);
  flags ? capture::add(*findStream(stream), graph::RecordWork(event)) : EventRecord(event, stream);
}

void EventSynchronize(cudaEvent_t event) {
  std::shared_ptr<Event> found = findEvent(event);
  if (std::shared_ptr<Marker> marker = found->marker()) marker->wait();
  capture::checkUnsafeCall();
  found->context.afterWaiting();
}

cudaError_t EventQuery(cudaEvent_t event) {
  std::shared_ptr<Event> found = findEvent(event);
  std::shared_ptr<Marker> marker = found->marker();
  bool reached = !marker || marker->reached();
  if (reached) found->context.device.flushOutput();
  found->context.checkFault();
  return reached ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t EventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  require(milliseconds);
  std::shared_ptr<Event> first = findEvent(start), second = findEvent(end);
  std::shared_ptr<Marker> from = first->marker(), to = second->marker();
  require(
      from && to && first->isTimed() && second->isTimed() && &first->context == &second->context,
      cudaErrorInvalidResourceHandle);
  if (!from->reached() || !to->reached()) return cudaErrorNotReady;
  *milliseconds = to->millisecondsSince(*from);
  return cudaSuccess;
}

}  // namespace anywarp::api
