// Stream capture: while it lasts, a stream's work becomes nodes of a graph and does not run.
#pragma once

#include "graph/graph.h"

namespace anywarp::capture {

// With no graph, the capture makes one.
void begin(Stream& stream, cudaStreamCaptureMode mode, graph::Graph* graph = nullptr,
           const graph::Nodes& after = {});
cudaGraph_t end(Stream& stream);

struct Info {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  unsigned long long id = 0;
  cudaGraph_t graph = nullptr;
  // What the stream's next node will depend on; valid until the stream is next used.
  const cudaGraphNode_t* after = nullptr;
  size_t count = 0;
};
Info infoOf(Stream& stream);
void dependOn(Stream& stream, const cudaGraphNode_t* nodes, size_t count, bool replaces);

// These take a stream that is capturing.
void add(Stream& stream, graph::Work work);
void* addAllocation(Stream& stream, Context& context, size_t bytes);
std::shared_ptr<Marker> mark(Stream& stream);
// Fails, and makes the capture fail too.
[[noreturn]] void refuse(Stream& stream, cudaError_t code);

// A marker that was made during a capture stands for nodes. Waiting for one joins its capture.
bool isCaptured(const Marker& marker);
void waitFor(Stream& stream, const Marker& marker);

// Called before the legacy default stream is used, which would have to wait for captured work.
void checkLegacyStream(const Context& context);
// Called before the host waits for a whole device.
void checkDeviceWait(const Context& context);
// Called by what a capture would silently leave out, unless the capture's mode allows that.
void checkUnsafeCall();
cudaStreamCaptureMode exchangeThreadMode(cudaStreamCaptureMode mode);

// Ends, with no result, what a stream that is going away has begun.
void abandon(Stream& stream);

}  // namespace anywarp::capture
