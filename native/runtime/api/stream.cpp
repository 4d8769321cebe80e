#include <algorithm>

#include "core/context.h"
#include "entries.h"
#include "graph/capture.h"

namespace anywarp::api {

void StreamCreate(cudaStream_t* stream) { StreamCreateWithPriority(stream, 0, 0); }

void StreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  StreamCreateWithPriority(stream, flags, 0);
}

void StreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  require(stream && flags <= cudaStreamNonBlocking);
  *stream = createStream({false, flags == 0, std::clamp(priority, kGreatestPriority, 0)});
}

void StreamDestroy(cudaStream_t stream) { destroyStream(stream); }

void StreamSynchronize(cudaStream_t stream) {
  findStream(stream)->synchronize();
  capture::checkUnsafeCall();
}

cudaError_t StreamQuery(cudaStream_t stream) {
  return findStream(stream)->idle() ? cudaSuccess : cudaErrorNotReady;
}

void StreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  require(flags <= cudaEventWaitExternal);
  std::shared_ptr<Stream> waiting = findStream(stream);
  if (flags) return capture::add(*waiting, graph::WaitWork(event));
  if (std::shared_ptr<Marker> marker = findEvent(event)->marker()) waiting->waitFor(marker);
}

void StreamGetFlags(cudaStream_t stream, unsigned* flags) {
  given(flags) = findStream(stream)->options.blocking ? cudaStreamDefault : cudaStreamNonBlocking;
}

void StreamGetPriority(cudaStream_t stream, int* priority) {
  given(priority) = findStream(stream)->options.priority;
}

void StreamGetDevice(cudaStream_t stream, int* device) {
  given(device) = findStream(stream)->context.ordinal;
}

void StreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                       unsigned flags) {
  require(callback && flags == 0);
  std::shared_ptr<Stream> found = findStream(stream);
  Device* device = &found->context.device;
  found->submit(HostCall{[=] {
    device->flushOutput();
    InCallback marked;
    callback(stream, device->fault, data);
  }});
}

void LaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  require(function);
  findStream(stream)->call(function, data);
}

void StreamGetId(cudaStream_t stream, unsigned long long* id) {
  given(id) = findStream(stream)->id;
}

void StreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                        const cudaLaunchAttributeValue* value) {
  if (attribute == cudaLaunchAttributeAccessPolicyWindow) {
    findStream(stream)->accessPolicy = given(value).accessPolicyWindow;
  } else {
    require(attribute == cudaLaunchAttributeSynchronizationPolicy);
    findStream(stream)->syncPolicy = given(value).syncPolicy;
  }
}

void StreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                        cudaLaunchAttributeValue* value) {
  if (attribute == cudaLaunchAttributeAccessPolicyWindow) {
    given(value).accessPolicyWindow = findStream(stream)->accessPolicy;
  } else if (attribute == cudaLaunchAttributePriority) {
    StreamGetPriority(stream, &given(value).priority);
  } else {
    require(attribute == cudaLaunchAttributeSynchronizationPolicy);
    given(value).syncPolicy = findStream(stream)->syncPolicy;
  }
}

}  // namespace anywarp::api
