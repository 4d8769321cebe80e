// Conditional nodes, and the forms that CUDA 13 gave to the functions for edges.
#include "check.h"

__global__ void append(int* to, int digit) { *to = *to * 10 + digit; }
__global__ void countDown(cudaGraphConditionalHandle again, int* to) {
  cudaGraphSetConditional(again, ++*to < 5);
}

static int* value;
static cudaStream_t stream;

static int run(cudaGraphConditionalNodeType kind, unsigned bodies, unsigned condition) {
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphExec_t executable;
  cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
  auto& conditional = parameters.conditional;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphConditionalHandleCreate(&conditional.handle, graph, condition,
                                      cudaGraphCondAssignDefault));
  conditional.type = kind, conditional.size = bodies;
  OK(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &parameters));
  for (unsigned i = 0; i < bodies; i++) {
    OK(cudaStreamBeginCaptureToGraph(stream, conditional.phGraph_out[i], nullptr, nullptr, 0,
                                     cudaStreamCaptureModeGlobal));
    if (kind == cudaGraphCondTypeWhile) {
      countDown<<<1, 1, 0, stream>>>(conditional.handle, value);
    } else {
      append<<<1, 1, 0, stream>>>(value, i + 1);
    }
    OK(cudaStreamEndCapture(stream, nullptr));
  }
  OK(cudaGraphInstantiate(&executable, graph));
  OK(cudaGraphDestroy(graph));
  OK(cudaMemset(value, 0, 4));
  for (int launch = 0; launch < 2; launch++) OK(cudaGraphLaunch(executable, stream));
  OK(cudaGraphExecDestroy(executable));
  return fetch(value);
}

static void edges() {
  cudaGraph_t graph;
  cudaStreamCaptureStatus status;
  const cudaGraphNode_t* after;
  const cudaGraphEdgeData* data;
  size_t count;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  append<<<1, 1, 0, stream>>>(value, 1);
  OK(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, &after, &data, &count));
  TRUE(count == 1 && data[0].type == 0);
  OK(cudaStreamUpdateCaptureDependencies(stream, nullptr, nullptr, 0,
                                         cudaStreamSetCaptureDependencies));
  append<<<1, 1, 0, stream>>>(value, 2);
  OK(cudaStreamEndCapture(stream, &graph));
  cudaGraphNode_t nodes[2], seen;
  OK(cudaGraphGetRootNodes(graph, nodes, &(count = 2)));
  OK(cudaGraphAddDependencies(graph, nodes + 1, nodes, nullptr, 1));
  OK(cudaGraphNodeGetDependencies(nodes[0], &seen, nullptr, &(count = 1)));
  TRUE(seen == nodes[1]);
  OK(cudaGraphNodeGetDependentNodes(nodes[1], &seen, nullptr, &count));
  TRUE(seen == nodes[0]);
  OK(cudaGraphRemoveDependencies(graph, nodes + 1, nodes, nullptr, 1));
  OK(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &count));
  EQ(count, 0);

  cudaKernelNodeAttrValue attribute;
  attribute.priority = -1;
  OK(cudaGraphKernelNodeSetAttribute(nodes[1], cudaKernelNodeAttributePriority, &attribute));
  OK(cudaGraphKernelNodeCopyAttributes(nodes[0], nodes[1]));
  OK(cudaGraphKernelNodeGetAttribute(nodes[0], cudaKernelNodeAttributePriority, &attribute));
  EQ(attribute.priority, -1);
}

int main() {
  OK(cudaMalloc(&value, 4));
  OK(cudaStreamCreate(&stream));
  EQ(run(cudaGraphCondTypeIf, 1, 0), 0);
  EQ(run(cudaGraphCondTypeIf, 2, 7), 11);
  EQ(run(cudaGraphCondTypeIf, 2, 0), 22);
  EQ(run(cudaGraphCondTypeSwitch, 3, 2), 33);
  EQ(run(cudaGraphCondTypeSwitch, 3, 3), 0);
  EQ(run(cudaGraphCondTypeWhile, 1, 0), 0);
  EQ(run(cudaGraphCondTypeWhile, 1, 1), 6);
  edges();
  return finish();
}
