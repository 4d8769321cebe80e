// Each kind of node is added, read back, changed in the graph and changed in the executable.
#include "check.h"
#include "gate.h"

__device__ int table[4];
__global__ void append(int* to, int digit) { *to = *to * 10 + digit; }

static int *value, *host;
static hipGraph_t graph;
static hipGraphNode_t node;
static hipGraphExec_t executable;

static void start() {
  OK(hipMemset(value, 0, 64));
  OK(hipGraphCreate(&graph, 0));
}

static void instantiate(hipGraphNodeType wanted) {
  hipGraphNodeType type;
  OK(hipGraphNodeGetType(node, &type));
  EQ(type, wanted);
  OK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
}

static int run(const int* result = value) {
  OK(hipGraphLaunch(executable, 0));
  return fetch(result);
}

static hipKernelNodeParams appending(int digit) {
  static int kept;
  static void* arguments[] = {&value, &kept};
  kept = digit;
  return {(void*)append, dim3(1), dim3(1), 0, arguments, nullptr};
}

static void kernels() {
  start();
  hipKernelNodeParams one = appending(1), seen;
  OK(hipGraphAddKernelNode(&node, graph, nullptr, 0, &one));
  hipKernelNodeParams two = appending(2);
  OK(hipGraphKernelNodeGetParams(node, &seen));
  EQ(*(int*)seen.kernelParams[1], 1);
  TRUE(seen.func == (void*)append);
  OK(hipGraphKernelNodeSetParams(node, &two));
  instantiate(hipGraphNodeTypeKernel);
  OK(hipGraphUpload(executable, 0));
  EQ(run(), 2);
  hipKernelNodeParams three = appending(3);
  OK(hipGraphExecKernelNodeSetParams(executable, node, &three));
  EQ(run(), 23);

  unsigned enabled;
  OK(hipGraphNodeSetEnabled(executable, node, 0));
  OK(hipGraphNodeGetEnabled(executable, node, &enabled));
  EQ(enabled, 0);
  EQ(run(), 23);
  OK(hipGraphNodeSetEnabled(executable, node, 1));
  EQ(run(), 233);

  hipGraphNode_t other;
  hipKernelNodeAttrValue attribute = {};
  attribute.priority = -2;
  OK(hipGraphAddKernelNode(&other, graph, nullptr, 0, &one));
  OK(hipGraphKernelNodeSetAttribute(node, hipKernelNodeAttributePriority, &attribute));
  OK(hipGraphKernelNodeCopyAttributes(node, other));
  attribute = {};
  OK(hipGraphKernelNodeGetAttribute(other, hipKernelNodeAttributePriority, &attribute));
  EQ(attribute.priority, -2);
  one.gridDim = dim3(1 << 20);
  OK(hipGraphKernelNodeSetParams(node, &one));
  attribute.cooperative = 1;
  EQ(hipGraphKernelNodeSetAttribute(node, hipKernelNodeAttributeCooperative, &attribute),
     hipErrorCooperativeLaunchTooLarge);
  EQ(hipGraphExecKernelNodeSetParams(executable, other, &one), hipErrorInvalidValue);
}

static void copies() {
  constexpr auto in = hipMemcpyHostToDevice, out = hipMemcpyDeviceToHost;
  start();
  hipMemcpy3DParms copy = {}, seen;
  copy.srcPtr = make_hipPitchedPtr(host, 8, 8, 2), copy.dstPtr = make_hipPitchedPtr(value, 4, 4, 2);
  copy.extent = make_hipExtent(4, 2, 1), copy.kind = in;
  OK(hipGraphAddMemcpyNode(&node, graph, nullptr, 0, &copy));
  copy.srcPos.x = 4;
  OK(hipGraphMemcpyNodeSetParams(node, &copy));
  OK(hipGraphMemcpyNodeGetParams(node, &seen));
  EQ(seen.srcPos.x, 4);
  instantiate(hipGraphNodeTypeMemcpy);
  EQ(run(value + 1), host[3]);
  copy.srcPos.x = 0;
  OK(hipGraphExecMemcpyNodeSetParams(executable, node, &copy));
  EQ(run(value + 1), host[2]);

  start();
  int pageable = 5;
  OK(hipGraphAddMemcpyNode1D(&node, graph, nullptr, 0, value, host, 4, in));
  OK(hipGraphMemcpyNodeSetParams1D(node, value, &pageable, 4, in));
  instantiate(hipGraphNodeTypeMemcpy);
  pageable = 6;
  EQ(run(), 6);
  OK(hipGraphExecMemcpyNodeSetParams1D(executable, node, value, host + 1, 4, in));
  EQ(run(), host[1]);

  start();
  int* symbol;
  OK(hipGetSymbolAddress((void**)&symbol, table));
  OK(hipGraphAddMemcpyNodeToSymbol(&node, graph, nullptr, 0, table, host, 4, 0, in));
  OK(hipGraphMemcpyNodeSetParamsToSymbol(node, table, host + 1, 4, 4, in));
  instantiate(hipGraphNodeTypeMemcpy);
  EQ(run(symbol + 1), host[1]);
  OK(hipGraphExecMemcpyNodeSetParamsToSymbol(executable, node, table, host + 3, 4, 8, in));
  EQ(run(symbol + 2), host[3]);
  EQ(hipGraphMemcpyNodeSetParamsToSymbol(node, table, host, 8, 12, in), hipErrorInvalidValue);

  start();
  OK(hipGraphAddMemcpyNodeFromSymbol(&node, graph, nullptr, 0, &pageable, table, 4, 0, out));
  OK(hipGraphMemcpyNodeSetParamsFromSymbol(node, &pageable, table, 4, 4, out));
  instantiate(hipGraphNodeTypeMemcpy);
  EQ(run(&pageable), host[1]);
  OK(hipGraphExecMemcpyNodeSetParamsFromSymbol(executable, node, &pageable, table, 4, 8, out));
  EQ(run(&pageable), host[3]);
}

static void fills() {
  start();
  hipMemsetParams fill = {value, 16, 7, 4, 1, 2}, seen;
  OK(hipGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
  fill.value = 8;
  OK(hipGraphMemsetNodeSetParams(node, &fill));
  OK(hipGraphMemsetNodeGetParams(node, &seen));
  TRUE(seen.value == 8 && seen.width == 1 && seen.height == 2 && seen.elementSize == 4);
  instantiate(hipGraphNodeTypeMemset);
  EQ(run(value + 4), 8);
  EQ(fetch(value + 1), 0);
  fill.elementSize = 2, fill.width = 2;
  OK(hipGraphExecMemsetNodeSetParams(executable, node, &fill));
  EQ(run(), 0x80008);
}

static void hostFunctions() {
  start();
  int counts[3] = {};
  hipHostNodeParams call = {[](void* count) { ++*(int*)count; }, counts}, seen;
  OK(hipGraphAddHostNode(&node, graph, nullptr, 0, &call));
  call.userData = counts + 1;
  OK(hipGraphHostNodeSetParams(node, &call));
  OK(hipGraphHostNodeGetParams(node, &seen));
  TRUE(seen.userData == counts + 1);
  instantiate(hipGraphNodeTypeHost);
  run();
  call.userData = counts + 2;
  OK(hipGraphExecHostNodeSetParams(executable, node, &call));
  run(), run();
  EQ(counts[0] * 100 + counts[1] * 10 + counts[2], 12);
}

static void children() {
  start();
  hipGraph_t child, held;
  hipGraphNode_t inner, empty;
  hipKernelNodeParams kernel = appending(4);
  OK(hipGraphCreate(&child, 0));
  OK(hipGraphAddKernelNode(&inner, child, nullptr, 0, &kernel));
  OK(hipGraphAddChildGraphNode(&node, graph, nullptr, 0, child));
  OK(hipGraphChildGraphNodeGetGraph(node, &held));
  size_t count = 1;
  hipGraphNode_t first, last;
  OK(hipGraphGetNodes(held, &first, &count));
  OK(hipGraphAddEmptyNode(&empty, held, &first, 1));
  kernel = appending(5);
  OK(hipGraphAddKernelNode(&last, held, &empty, 1, &kernel));
  instantiate(hipGraphNodeTypeGraph);
  EQ(run(), 45);
  EQ(hipGraphExecChildGraphNodeSetParams(executable, node, child), hipErrorInvalidValue);
  kernel = appending(6);
  OK(hipGraphKernelNodeSetParams(last, &kernel));
  OK(hipGraphExecChildGraphNodeSetParams(executable, node, held));
  EQ(run(), 4546);
}

static void events() {
  hipEvent_t event[3], seen;
  hipStream_t held, free;
  for (auto& each : event) OK(hipEventCreate(&each));
  for (auto* each : {&held, &free}) OK(hipStreamCreateWithFlags(each, hipStreamNonBlocking));
  start();
  OK(hipGraphAddEventRecordNode(&node, graph, nullptr, 0, event[0]));
  OK(hipGraphEventRecordNodeSetEvent(node, event[1]));
  OK(hipGraphEventRecordNodeGetEvent(node, &seen));
  TRUE(seen == event[1]);
  instantiate(hipGraphNodeTypeEventRecord);
  OK(hipGraphExecEventRecordNodeSetEvent(executable, node, event[2]));
  Gate gate(held);
  OK(hipGraphLaunch(executable, held));
  OK(hipEventQuery(event[1]));
  EQ(hipEventQuery(event[2]), hipErrorNotReady);

  OK(hipGraphCreate(&graph, 0));
  OK(hipGraphAddEventWaitNode(&node, graph, nullptr, 0, event[2]));
  OK(hipGraphEventWaitNodeSetEvent(node, event[0]));
  OK(hipGraphEventWaitNodeGetEvent(node, &seen));
  TRUE(seen == event[0]);
  instantiate(hipGraphNodeTypeWaitEvent);
  OK(hipGraphLaunch(executable, free));
  OK(hipStreamSynchronize(free));
  OK(hipGraphExecEventWaitNodeSetEvent(executable, node, event[2]));
  OK(hipGraphLaunch(executable, free));
  EQ(hipStreamQuery(free), hipErrorNotReady);
  gate.open();
  OK(hipDeviceSynchronize());
}

static void anyKind() {
  start();
  hipGraphNodeParams parameters = {};
  parameters.type = hipGraphNodeTypeMemset;
  parameters.memset = {value, 0, 1, 4, 1, 1};
  OK(hipGraphAddNode(&node, graph, nullptr, 0, &parameters));
  parameters.memset.value = 2;
  OK(hipGraphNodeSetParams(node, &parameters));
  instantiate(hipGraphNodeTypeMemset);
  EQ(run(), 2);
  parameters.memset.value = 3;
  OK(hipGraphExecNodeSetParams(executable, node, &parameters));
  EQ(run(), 3);
}

int main() {
  OK(hipMalloc(&value, 64));
  OK(hipHostMalloc(&host, 16));
  for (int i = 0; i < 4; i++) host[i] = 100 + i;
  kernels(), copies(), fills(), hostFunctions(), children(), events(), anyKind();
  return finish();
}
