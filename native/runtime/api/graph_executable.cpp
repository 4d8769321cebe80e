#include "entries.h"
#include "graph/executable.h"

namespace anywarp::api {

using namespace graph;

void GraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  require(executable && flags < 2 * cudaGraphInstantiateFlagUseNodePriority);
  if (flags & cudaGraphInstantiateFlagDeviceLaunch)
    fail(cudaErrorNotSupported, "kernels cannot launch graphs");
  *executable = instantiate(findGraph(graph), flags);
}

void GraphInstantiateWithLog(cudaGraphExec_t* executable, cudaGraph_t graph,
                             cudaGraphNode_t* errorNode, char* log, size_t logBytes) {
  if (errorNode) *errorNode = nullptr;
  if (log && logBytes) *log = 0;
  GraphInstantiate(executable, graph, 0);
}

void GraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  findExecutable(executable)->launch(*findStream(stream));
}

void GraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  findExecutable(executable), findStream(stream);
}

void GraphExecDestroy(cudaGraphExec_t executable) { destroyExecutable(executable); }

void GraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  given(flags) = findExecutable(executable)->flags;
}

void GraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                     cudaGraphExecUpdateResultInfo* outcome) {
  given(outcome) = {};
  GraphExecUpdateWithNode(executable, graph, &outcome->errorNode, &outcome->result);
}

void GraphExecUpdateWithNode(cudaGraphExec_t executable, cudaGraph_t graph,
                             cudaGraphNode_t* errorNode, cudaGraphExecUpdateResult* result) {
  if (result) *result = cudaGraphExecUpdateError;
  cudaGraphExecUpdateResultInfo outcome = findExecutable(executable)->update(findGraph(graph));
  if (errorNode) *errorNode = outcome.errorNode;
  if (result) *result = outcome.result;
  require(outcome.result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
}

void GraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned* enabled) {
  given(enabled) = findExecutable(executable)->isEnabled(node);
}

void GraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned enabled) {
  findExecutable(executable)->enable(node, enabled);
}

void GraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                            cudaGraphNodeParams* parameters) {
  findExecutable(executable)->replace(node, anyWork(given(parameters)));
}

void GraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                      cudaGraph_t child) {
  findExecutable(executable)->replace(node, childWork(child));
}

void GraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                  const cudaKernelNodeParams* parameters) {
  findExecutable(executable)->replace(node, kernelWork(given(parameters)));
}

void GraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                  const cudaMemcpy3DParms* parameters) {
  findExecutable(executable)->replace(node, copyWork(given(parameters)));
}

void GraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                  const cudaMemsetParams* parameters) {
  findExecutable(executable)->replace(node, fillWork(given(parameters)));
}

void GraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                const cudaHostNodeParams* parameters) {
  findExecutable(executable)->replace(node, hostWork(given(parameters)));
}

void GraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node, void* to,
                                    const void* from, size_t bytes, cudaMemcpyKind kind) {
  findExecutable(executable)->replace(node, linearWork(to, from, bytes, kind));
}

void GraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t executable, cudaGraphNode_t node,
                                          const void* symbol, const void* from, size_t bytes,
                                          size_t offset, cudaMemcpyKind kind) {
  findExecutable(executable)->replace(node, toSymbolWork(symbol, from, bytes, offset, kind));
}

void GraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable, cudaGraphNode_t node,
                                            void* to, const void* symbol, size_t bytes,
                                            size_t offset, cudaMemcpyKind kind) {
  findExecutable(executable)->replace(node, fromSymbolWork(to, symbol, bytes, offset, kind));
}

void GraphExecEventRecordNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                      cudaEvent_t event) {
  findExecutable(executable)->replace(node, RecordWork(event));
}

void GraphExecEventWaitNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    cudaEvent_t event) {
  findExecutable(executable)->replace(node, WaitWork(event));
}

}  // namespace anywarp::api
