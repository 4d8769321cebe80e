#include "graph/capture.h"

#include "entries.h"
#include "platform/per_thread.h"

namespace anywarp::api {

void StreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  capture::begin(*findStream(stream), mode);
}

void StreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t* after,
                               const cudaGraphEdgeData*, size_t count, cudaStreamCaptureMode mode) {
  graph::Graph& found = graph::findGraph(graph);
  capture::begin(*findStream(stream), mode, &found, found.find(after, count));
}

void StreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  if (graph) *graph = nullptr;
  cudaGraph_t captured = capture::end(*findStream(stream));
  if (graph) *graph = captured;
}

void StreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  StreamGetCaptureId(stream, status, nullptr);
}

void StreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                          unsigned long long* id, cudaGraph_t* graph, const cudaGraphNode_t** after,
                          const cudaGraphEdgeData** edges, size_t* count) {
  capture::Info info = capture::infoOf(*findStream(stream));
  given(status) = info.status;
  if (id) *id = info.id;
  if (graph) *graph = info.graph;
  if (after) *after = info.after;
  if (count) *count = info.count;
  if (!edges) return;
  auto& plain = platform::perThread<std::vector<cudaGraphEdgeData>>();
  plain.resize(std::max(plain.size(), info.count));
  *edges = plain.data();
}

void StreamGetCaptureInfo_v2(cudaStream_t stream, cudaStreamCaptureStatus* status,
                             unsigned long long* id, cudaGraph_t* graph,
                             const cudaGraphNode_t** after, size_t* count) {
  StreamGetCaptureInfo(stream, status, id, graph, after, nullptr, count);
}

void StreamGetCaptureId(cudaStream_t stream, cudaStreamCaptureStatus* status,
                        unsigned long long* id) {
  StreamGetCaptureInfo_v2(stream, status, id, nullptr, nullptr, nullptr);
}

void StreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* nodes,
                                     const cudaGraphEdgeData*, size_t count, unsigned flags) {
  StreamUpdateCaptureNodes(stream, nodes, count, flags);
}

void StreamUpdateCaptureNodes(cudaStream_t stream, cudaGraphNode_t* nodes, size_t count,
                              unsigned flags) {
  require(flags <= cudaStreamSetCaptureDependencies);
  capture::dependOn(*findStream(stream), nodes, count, flags);
}

void ThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  *mode = capture::exchangeThreadMode(given(mode));
}

}  // namespace anywarp::api
