#include "check.h"

__global__ void append(int* to, int digit) { *to = *to * 10 + digit; }

static int* value;
static hipStream_t stream;

static int endAndRun() {
  hipGraph_t graph;
  hipGraphExec_t executable;
  OK(hipStreamEndCapture(stream, &graph));
  OK(hipMemset(value, 0, 4));
  OK(hipGraphInstantiateWithFlags(&executable, graph, 0));
  OK(hipGraphLaunch(executable, stream));
  return fetch(value);
}

static void dependencies() {
  hipStreamCaptureStatus status;
  unsigned long long id, sameId;
  hipGraph_t graph;
  const hipGraphNode_t* after;
  size_t count;
  OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  OK(hipStreamIsCapturing(stream, &status));
  EQ(status, hipStreamCaptureStatusActive);
  append<<<1, 1, 0, stream>>>(value, 1);
  OK(hipStreamGetCaptureInfo(stream, &status, &id));
  OK(hipStreamGetCaptureInfo_v2(stream, &status, &sameId, &graph, &after, &count));
  TRUE(id == sameId && count == 1);
  hipGraphNode_t first = after[0];
  OK(hipStreamUpdateCaptureDependencies(stream, nullptr, 0, hipStreamSetCaptureDependencies));
  append<<<1, 1, 0, stream>>>(value, 2);
  OK(hipStreamGetCaptureInfo_v2(stream, &status, &id, &graph, &after, &count));
  OK(hipGraphAddDependencies(graph, after, &first, 1));
  OK(hipStreamUpdateCaptureDependencies(stream, &first, 1));
  OK(hipLaunchHostFunc(stream, [](void*) { *value += 3; }, nullptr));
  EQ(endAndRun(), 24);
  OK(hipStreamIsCapturing(stream, &status));
  EQ(status, hipStreamCaptureStatusNone);

  OK(hipStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0, hipStreamCaptureModeGlobal));
  hipEvent_t event;
  OK(hipEventCreate(&event));
  OK(hipEventRecordWithFlags(event, stream, hipEventRecordExternal));
  OK(hipStreamWaitEvent(stream, event, hipEventWaitExternal));
  EQ(endAndRun(), 24);
  OK(hipGraphGetNodes(graph, nullptr, &count));
  EQ(count, 5);
}

static void modes() {
  void* spare;
  hipGraph_t graph;
  OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  hipStreamCaptureMode mode = hipStreamCaptureModeRelaxed;
  OK(hipThreadExchangeStreamCaptureMode(&mode));
  EQ(mode, hipStreamCaptureModeGlobal);
  OK(hipMalloc(&spare, 4));
  OK(hipThreadExchangeStreamCaptureMode(&mode));
  EQ(hipFree(spare), hipErrorStreamCaptureUnsupported);
  EQ(hipStreamEndCapture(stream, &graph), hipErrorStreamCaptureInvalidated);

  OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  OK(hipStreamDestroy(stream));
  OK(hipFree(spare));
}

int main() {
  OK(hipMallocManaged(&value, 4));
  OK(hipStreamCreate(&stream));
  dependencies(), modes();
  return finish();
}
