// Edges, clones, updates, user objects and the order of launches.
#include "check.h"
#include "gate.h"
#include "temporary_file.h"

__global__ void append(int* to, int digit) { *to = *to * 10 + digit; }

static int* value;

static hipGraphNode_t addDigit(hipGraph_t graph, int digit, hipGraphNode_t after = nullptr) {
  void* arguments[] = {&value, &digit};
  hipKernelNodeParams kernel = {(void*)append, dim3(1), dim3(1), 0, arguments, nullptr};
  hipGraphNode_t node;
  OK(hipGraphAddKernelNode(&node, graph, &after, after != nullptr, &kernel));
  return node;
}

static int run(hipGraphExec_t executable) {
  OK(hipMemset(value, 0, 4));
  OK(hipGraphLaunch(executable, 0));
  return fetch(value);
}

static int run(hipGraph_t graph) {
  hipGraphExec_t executable;
  OK(hipGraphInstantiateWithFlags(&executable, graph, 0));
  int result = run(executable);
  OK(hipGraphExecDestroy(executable));
  EQ(hipGraphLaunch(executable, 0), hipErrorInvalidValue);
  return result;
}

static void edges() {
  hipGraph_t graph, clone;
  hipGraphExec_t executable;
  OK(hipGraphCreate(&graph, 0));
  hipGraphNode_t a = addDigit(graph, 1), b = addDigit(graph, 2), c = addDigit(graph, 3);
  hipGraphNode_t from[] = {c, b}, to[] = {b, a}, seen[3], ends[3];
  OK(hipGraphAddDependencies(graph, from, to, 2));
  EQ(run(graph), 321);
  size_t count = 3;
  OK(hipGraphGetRootNodes(graph, seen, &count));
  TRUE(count == 1 && seen[0] == c && !seen[1]);
  OK(hipGraphNodeGetDependencies(b, seen, &count));
  TRUE(count == 1 && seen[0] == c);
  OK(hipGraphNodeGetDependentNodes(b, seen, &count));
  TRUE(count == 1 && seen[0] == a);
  OK(hipGraphGetEdges(graph, nullptr, nullptr, &count));
  OK(hipGraphGetEdges(graph, seen, ends, &count));
  TRUE(count == 2 && seen[0] == b && ends[0] == a && seen[1] == c && ends[1] == b);

  OK(hipGraphAddDependencies(graph, &a, &c, 1));
  EQ(hipGraphInstantiateWithFlags(&executable, graph, 0), hipErrorInvalidValue);
  OK(hipGraphRemoveDependencies(graph, &b, &a, 1));
  EQ(run(graph), 132);
  // The second of these edges exists already, so neither is added.
  hipGraphNode_t sources[] = {b, a}, targets[] = {a, c};
  EQ(hipGraphAddDependencies(graph, sources, targets, 2), hipErrorInvalidValue);

  OK(hipGraphClone(&clone, graph));
  OK(hipGraphNodeFindInClone(seen, b, clone));
  OK(hipGraphDestroyNode(seen[0]));
  EQ(run(clone), 13);
  EQ(run(graph), 132);

  TemporaryFile file;
  OK(hipGraphDebugDotPrint(clone, file.path, 0));
  std::string text;
  std::getline(std::ifstream(file.path), text, '\0');
  TRUE(strstr(text.c_str(), "append(int*, int) <<<1x1x1, 1x1x1>>>") && strstr(text.c_str(), "->"));
  OK(hipGraphDestroy(graph));
  EQ(hipGraphDestroyNode(a), hipErrorInvalidValue);
}

static void updates() {
  hipGraph_t first, second;
  hipGraphExec_t executable;
  hipGraphExecUpdateResult result;
  hipGraphNode_t culprit;
  OK(hipGraphCreate(&first, 0)), OK(hipGraphCreate(&second, 0));
  addDigit(first, 2, addDigit(first, 1));
  unsigned long long flags;
  OK(hipGraphInstantiateWithFlags(&executable, first, hipGraphInstantiateFlagUseNodePriority));
  OK(hipGraphExecGetFlags(executable, &flags));
  EQ(flags, hipGraphInstantiateFlagUseNodePriority);
  OK(hipGraphDestroy(first));
  hipGraphNode_t later = addDigit(second, 4), earlier = addDigit(second, 3);
  EQ(hipGraphExecUpdate(executable, second, &culprit, &result), hipErrorGraphExecUpdateFailure);
  EQ(result, hipGraphExecUpdateErrorTopologyChanged);
  EQ(run(executable), 12);
  OK(hipGraphAddDependencies(second, &earlier, &later, 1));
  OK(hipGraphExecUpdate(executable, second, &culprit, &result));
  EQ(run(executable), 34);

  // A launch waits for the one before it, even on another stream.
  hipStream_t streams[2];
  for (auto& each : streams) OK(hipStreamCreateWithFlags(&each, hipStreamNonBlocking));
  Gate gate(streams[0]);
  for (auto each : streams) OK(hipGraphLaunch(executable, each));
  EQ(hipStreamQuery(streams[1]), hipErrorNotReady);
  gate.open();
  EQ(fetch(value), 343434);
}

static void userObjects() {
  static std::atomic<int> destroyed;
  hipUserObject_t object;
  hipGraph_t graph;
  hipGraphExec_t executable;
  OK(hipUserObjectCreate(
      &object, nullptr, [](void*) { destroyed++; }, 1, hipUserObjectNoDestructorSync));
  OK(hipUserObjectRetain(object, 2));
  OK(hipGraphCreate(&graph, 0));
  OK(hipGraphRetainUserObject(graph, object, 1, hipGraphUserObjectMove));
  OK(hipUserObjectRelease(object, 2));
  OK(hipGraphInstantiateWithFlags(&executable, graph, 0));
  OK(hipGraphReleaseUserObject(graph, object, 1));
  Gate gate(0);
  OK(hipGraphLaunch(executable, 0));
  OK(hipGraphExecDestroy(executable));
  EQ(destroyed, 0);
  gate.open();
  OK(hipDeviceSynchronize());
  EQ(destroyed, 1);
}

static void twoDevices() {
  int devices;
  OK(hipGetDeviceCount(&devices));
  if (devices < 2) return;
  hipGraph_t graph;
  OK(hipGraphCreate(&graph, 0));
  hipGraphNode_t node = nullptr;
  for (int digit = 1; digit <= 5; digit++) {
    OK(hipSetDevice(digit % 2 == 0));
    node = addDigit(graph, digit, node);
  }
  EQ(run(graph), 12345);
}

static void afterReset() {
  hipGraph_t graph;
  hipGraphExec_t executable;
  OK(hipGraphCreate(&graph, 0));
  addDigit(graph, 1);
  OK(hipGraphInstantiateWithFlags(&executable, graph, 0));
  OK(hipDeviceReset());
  EQ(hipGraphLaunch(executable, 0), hipErrorInvalidHandle);
}

int main() {
  OK(hipMallocManaged(&value, 4));
  edges(), updates(), userObjects(), twoDevices(), afterReset();
  return finish();
}
