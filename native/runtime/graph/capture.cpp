#include "graph/capture.h"

#include <algorithm>
#include <thread>
#include <unordered_set>
#include <utility>

namespace anywarp::capture {
namespace {

using graph::Node;
using Handles = std::vector<cudaGraphNode_t>;

struct Capture {
  graph::Graph& graph;
  bool ownsGraph;
  const Stream* origin;
  cudaStreamCaptureMode mode;
  unsigned long long id;
  std::thread::id thread = std::this_thread::get_id();
  bool isValid = true;
  // Each stream that takes part, and what its next node will depend on.
  std::map<Stream*, Handles> streams = {};
};

struct Captures {
  std::recursive_mutex mutex;
  std::vector<std::shared_ptr<Capture>> active;
  unsigned long long lastId = 0;
};

// Spares a program that captures nothing the lock.
std::atomic<bool> anyActive{false};
thread_local cudaStreamCaptureMode threadMode = cudaStreamCaptureModeGlobal;

Captures& all() {
  static Captures& instance = *new Captures;
  return instance;
}

[[noreturn]] void invalidate(Capture& capture, cudaError_t code) {
  capture.isValid = false;
  fail(code);
}

struct CapturedMarker final : Marker {
  bool reached() override { refuseUse(); }
  void wait() override { refuseUse(); }
  float millisecondsSince(Marker&) override { refuseUse(); }

  [[noreturn]] void refuseUse() const {
    std::lock_guard lock(all().mutex);
    if (std::shared_ptr<Capture> active = capture.lock())
      invalidate(*active, cudaErrorCapturedEvent);
    fail(cudaErrorInvalidValue);
  }

  std::weak_ptr<Capture> capture;
  Handles nodes;
};

std::shared_ptr<Capture> captureOf(Stream& stream) {
  for (const auto& capture : all().active)
    if (capture->streams.count(&stream)) return capture;
  return nullptr;
}

Capture& validCaptureOf(Stream& stream) {
  std::shared_ptr<Capture> capture = captureOf(stream);
  require(capture != nullptr, cudaErrorIllegalState);
  require(capture->isValid, cudaErrorStreamCaptureInvalidated);
  return *capture;
}

void merge(Handles& into, const Handles& more) {
  for (cudaGraphNode_t node : more)
    if (std::find(into.begin(), into.end(), node) == into.end()) into.push_back(node);
}

void join(Capture& capture, Stream& stream, const Handles& after) {
  merge(capture.streams[&stream], after);
  stream.capturing = true;
}

template <class Add>
Node& extend(Stream& stream, Add add) {
  std::lock_guard lock(all().mutex);
  Capture& capture = validCaptureOf(stream);
  Handles& after = capture.streams[&stream];
  Node& node = add(capture.graph, capture.graph.find(after.data(), after.size()));
  after = {node.handle};
  return node;
}

// Whether the stream that began the capture comes after all that the others did.
bool isJoined(Capture& capture, Stream& origin) {
  if (capture.streams.size() == 1) return true;
  const Handles& last = capture.streams[&origin];
  std::unordered_set<const Node*> earlier =
      graph::withAncestors(capture.graph.find(last.data(), last.size()));
  for (const auto& [stream, after] : capture.streams)
    for (cudaGraphNode_t node : after)
      if (!earlier.count(&graph::findNode(node))) return false;
  return true;
}

void finish(const std::shared_ptr<Capture>& capture, bool keepsGraph) {
  for (const auto& [stream, after] : capture->streams) stream->capturing = false;
  auto& active = all().active;
  active.erase(std::find(active.begin(), active.end(), capture));
  anyActive = !active.empty();
  capture->graph.captures--;
  if (!keepsGraph && capture->ownsGraph) delete &capture->graph;
}

template <class Predicate>
void refuseIfAny(cudaError_t code, Predicate conflicts, bool invalidates = true) {
  if (!anyActive.load(std::memory_order_relaxed)) return;
  std::lock_guard lock(all().mutex);
  bool found = false;
  for (const auto& capture : all().active)
    for (const auto& [stream, after] : capture->streams)
      if (conflicts(*capture, *stream)) found = true, capture->isValid &= !invalidates;
  require(!found, code);
}

void refuseIfLegacyConflicts(const Context& context, bool invalidates) {
  auto conflicts = [&](const Capture&, const Stream& stream) {
    return &stream.context == &context && stream.options.blocking;
  };
  refuseIfAny(cudaErrorStreamCaptureImplicit, conflicts, invalidates);
}

}  // namespace

void begin(Stream& stream, cudaStreamCaptureMode mode, graph::Graph* graph,
           const graph::Nodes& after) {
  std::lock_guard lock(all().mutex);
  require(unsigned(mode) <= cudaStreamCaptureModeRelaxed);
  require(!stream.options.isLegacyDefault, cudaErrorStreamCaptureUnsupported);
  require(!stream.isCapturing(), cudaErrorIllegalState);
  Capture capture = {graph ? *graph : *new graph::Graph, !graph, &stream, mode, ++all().lastId};
  capture.graph.captures++;
  join(capture, stream, {});
  for (const Node* node : after) join(capture, stream, {node->handle});
  all().active.push_back(std::make_shared<Capture>(std::move(capture)));
  anyActive = true;
}

cudaGraph_t end(Stream& stream) {
  std::lock_guard lock(all().mutex);
  std::shared_ptr<Capture> capture = captureOf(stream);
  require(capture != nullptr, cudaErrorIllegalState);
  if (capture->origin != &stream) invalidate(*capture, cudaErrorStreamCaptureUnmatched);
  bool isOwnThread = capture->mode == cudaStreamCaptureModeRelaxed ||
                     capture->thread == std::this_thread::get_id();
  cudaError_t error = !isOwnThread                  ? cudaErrorStreamCaptureWrongThread
                      : !capture->isValid           ? cudaErrorStreamCaptureInvalidated
                      : !isJoined(*capture, stream) ? cudaErrorStreamCaptureUnjoined
                                                    : cudaSuccess;
  finish(capture, !error);
  require(!error, error);
  return capture->graph.handle;
}

Info infoOf(Stream& stream) {
  if (stream.options.isLegacyDefault) refuseIfLegacyConflicts(stream.context, false);
  if (!stream.isCapturing()) return {};
  std::lock_guard lock(all().mutex);
  std::shared_ptr<Capture> capture = captureOf(stream);
  if (!capture) return {};
  if (!capture->isValid) return {cudaStreamCaptureStatusInvalidated, capture->id};
  const Handles& after = capture->streams[&stream];
  return {cudaStreamCaptureStatusActive, capture->id, capture->graph.handle, after.data(),
          after.size()};
}

void dependOn(Stream& stream, const cudaGraphNode_t* nodes, size_t count, bool replaces) {
  std::lock_guard lock(all().mutex);
  Capture& capture = validCaptureOf(stream);
  capture.graph.find(nodes, count);
  Handles chosen(nodes, nodes + count);
  if (replaces) capture.streams[&stream].clear();
  join(capture, stream, chosen);
}

void add(Stream& stream, graph::Work work) {
  extend(stream, [&](graph::Graph& graph, const graph::Nodes& after) -> Node& {
    return graph.add(std::move(work), after);
  });
}

void* addAllocation(Stream& stream, Context& context, size_t bytes) {
  Node& node = extend(stream, [&](graph::Graph& graph, const graph::Nodes& after) -> Node& {
    return graph.addAllocation(context, bytes, after);
  });
  return node.as<graph::AllocationWork>().block->start();
}

std::shared_ptr<Marker> mark(Stream& stream) {
  std::lock_guard lock(all().mutex);
  auto marker = std::make_shared<CapturedMarker>();
  marker->nodes = validCaptureOf(stream).streams[&stream];
  marker->capture = captureOf(stream);
  return marker;
}

void refuse(Stream& stream, cudaError_t code) {
  std::lock_guard lock(all().mutex);
  invalidate(validCaptureOf(stream), code);
}

bool isCaptured(const Marker& marker) { return typeid(marker) == typeid(CapturedMarker); }

void waitFor(Stream& stream, const Marker& marker) {
  std::lock_guard lock(all().mutex);
  if (!isCaptured(marker)) refuse(stream, cudaErrorStreamCaptureIsolation);
  const auto& point = static_cast<const CapturedMarker&>(marker);
  std::shared_ptr<Capture> capture = point.capture.lock();
  require(capture != nullptr);
  require(capture->isValid, cudaErrorStreamCaptureInvalidated);
  if (stream.options.isLegacyDefault) invalidate(*capture, cudaErrorStreamCaptureImplicit);
  if (stream.isCapturing() && captureOf(stream) != capture) {
    capture->isValid = false;
    refuse(stream, cudaErrorStreamCaptureMerge);
  }
  join(*capture, stream, point.nodes);
}

void checkLegacyStream(const Context& context) { refuseIfLegacyConflicts(context, true); }

void checkDeviceWait(const Context& context) {
  refuseIfAny(cudaErrorStreamCaptureUnsupported,
              [&](const Capture&, const Stream& stream) { return &stream.context == &context; });
}

void checkUnsafeCall() {
  refuseIfAny(cudaErrorStreamCaptureUnsupported, [](const Capture& capture, const Stream&) {
    cudaStreamCaptureMode laxest = std::max(capture.mode, threadMode);
    return capture.thread == std::this_thread::get_id() ? laxest != cudaStreamCaptureModeRelaxed
                                                        : laxest == cudaStreamCaptureModeGlobal;
  });
}

cudaStreamCaptureMode exchangeThreadMode(cudaStreamCaptureMode mode) {
  require(unsigned(mode) <= cudaStreamCaptureModeRelaxed);
  return std::exchange(threadMode, mode);
}

void abandon(Stream& stream) {
  std::lock_guard lock(all().mutex);
  std::shared_ptr<Capture> capture = captureOf(stream);
  if (capture && capture->origin == &stream) return finish(capture, false);
  if (capture) capture->streams.erase(&stream), stream.capturing = false;
}

}  // namespace anywarp::capture
