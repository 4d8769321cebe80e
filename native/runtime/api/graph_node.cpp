#include <algorithm>

#include "entries.h"
#include "graph/graph.h"

namespace anywarp::api {
namespace {

using namespace graph;

void add(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
         Work work) {
  require(node);
  Graph& found = findGraph(graph);
  *node = found.add(std::move(work), found.find(after, count)).handle;
}

ConditionalWork conditionalWork(const cudaConditionalNodeParams& parameters) {
  const auto& [handle, kind, size, unused] = parameters;
  require(size == 1 || (size == 2 && kind == cudaGraphCondTypeIf) ||
          (size > 0 && kind == cudaGraphCondTypeSwitch));
  require(unsigned(kind) <= cudaGraphCondTypeSwitch);
  char* condition = reinterpret_cast<char*>(handle);
  require(memory::find(condition).has_value());
  ConditionalWork work = {condition, kind, std::vector<Subgraph>(size), {}};
  for (const Subgraph& body : work.bodies) work.handles.push_back(body->handle);
  return work;
}

}  // namespace

void GraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                       size_t count) {
  add(node, graph, after, count, EmptyWork());
}

void GraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                        size_t count, const cudaKernelNodeParams* parameters) {
  add(node, graph, after, count, kernelWork(given(parameters)));
}

void GraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* parameters) {
  replace(findNode(node).work, kernelWork(given(parameters)));
}

void GraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                        size_t count, const cudaMemcpy3DParms* parameters) {
  add(node, graph, after, count, copyWork(given(parameters)));
}

void GraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* parameters) {
  replace(findNode(node).work, copyWork(given(parameters)));
}

void GraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                        size_t count, const cudaMemsetParams* parameters) {
  add(node, graph, after, count, fillWork(given(parameters)));
}

void GraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* parameters) {
  replace(findNode(node).work, fillWork(given(parameters)));
}

void GraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                      size_t count, const cudaHostNodeParams* parameters) {
  add(node, graph, after, count, hostWork(given(parameters)));
}

void GraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* parameters) {
  replace(findNode(node).work, hostWork(given(parameters)));
}

void GraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                          size_t count, void* to, const void* from, size_t bytes,
                          cudaMemcpyKind kind) {
  add(node, graph, after, count, linearWork(to, from, bytes, kind));
}

void GraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from, size_t bytes,
                                cudaMemcpyKind kind) {
  replace(findNode(node).work, linearWork(to, from, bytes, kind));
}

void GraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                const cudaGraphNode_t* after, size_t count, const void* symbol,
                                const void* from, size_t bytes, size_t offset,
                                cudaMemcpyKind kind) {
  add(node, graph, after, count, toSymbolWork(symbol, from, bytes, offset, kind));
}

void GraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol, const void* from,
                                      size_t bytes, size_t offset, cudaMemcpyKind kind) {
  replace(findNode(node).work, toSymbolWork(symbol, from, bytes, offset, kind));
}

void GraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                  const cudaGraphNode_t* after, size_t count, void* to,
                                  const void* symbol, size_t bytes, size_t offset,
                                  cudaMemcpyKind kind) {
  add(node, graph, after, count, fromSymbolWork(to, symbol, bytes, offset, kind));
}

void GraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to, const void* symbol,
                                        size_t bytes, size_t offset, cudaMemcpyKind kind) {
  replace(findNode(node).work, fromSymbolWork(to, symbol, bytes, offset, kind));
}

void GraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             size_t count, cudaEvent_t event) {
  add(node, graph, after, count, RecordWork(event));
}

void GraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  replace(findNode(node).work, RecordWork(event));
}

void GraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                           size_t count, cudaEvent_t event) {
  add(node, graph, after, count, WaitWork(event));
}

void GraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  replace(findNode(node).work, WaitWork(event));
}

void GraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* parameters) {
  auto& work = findNode(node).as<KernelWork>();
  given(parameters) = {const_cast<void*>(work.stub),      work.launch.grid, work.launch.block,
                       unsigned(work.launch.sharedBytes), work.arguments(), nullptr};
}

void GraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* parameters) {
  given(parameters) = findNode(node).as<CopyWork>().parameters;
}

void GraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* parameters) {
  const auto& [to, extent, value, valueBytes] = findNode(node).as<FillWork>().fill;
  given(parameters) = {to.start,     to.pitch, value, valueBytes, extent.bytes / valueBytes,
                       extent.height};
}

void GraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* parameters) {
  given(parameters) = findNode(node).as<HostWork>().parameters;
}

void GraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  given(event) = findNode(node).as<RecordWork>().handle;
}

void GraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  given(event) = findNode(node).as<WaitWork>().handle;
}

void GraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                            size_t count, cudaGraph_t child) {
  add(node, graph, after, count, childWork(child));
}

void GraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child) {
  given(child) = findNode(node).as<ChildWork>().child->handle;
}

void GraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                          size_t count, cudaMemAllocNodeParams* parameters) {
  auto& [pool, rights, rightsCount, bytes, pointer] = given(parameters);
  require(node && (rights || rightsCount == 0) && pool.handleTypes == cudaMemHandleTypeNone);
  require(pool.allocType == cudaMemAllocationTypePinned &&
          pool.location.type == cudaMemLocationTypeDevice);
  Graph& found = findGraph(graph);
  Node& added = found.addAllocation(Context::at(pool.location.id), bytes, found.find(after, count));
  added.as<AllocationWork>().rights.assign(rights, rights + rightsCount);
  pointer = added.as<AllocationWork>().block->start();
  *node = added.handle;
}

void GraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams* parameters) {
  const auto& [block, bytes, rights] = findNode(node).as<AllocationWork>();
  given(parameters) = {{}, rights.data(), rights.size(), bytes, block->start()};
  parameters->poolProps.allocType = cudaMemAllocationTypePinned;
  parameters->poolProps.location = {cudaMemLocationTypeDevice, block->pool->context.ordinal};
}

void GraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                         size_t count, void* pointer) {
  add(node, graph, after, count, freeWork(pointer));
}

void GraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer) {
  given(static_cast<void**>(pointer)) = findNode(node).as<FreeWork>().pointer;
}

void GraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                  const cudaGraphEdgeData*, size_t count, cudaGraphNodeParams* parameters) {
  GraphAddAnyNode(node, graph, after, count, parameters);
}

void GraphAddAnyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                     size_t count, cudaGraphNodeParams* parameters) {
  switch (given(parameters).type) {
    case cudaGraphNodeTypeMemAlloc:
      return GraphAddMemAllocNode(node, graph, after, count, &parameters->alloc);
    case cudaGraphNodeTypeMemFree:
      return GraphAddMemFreeNode(node, graph, after, count, parameters->free.dptr);
    case cudaGraphNodeTypeConditional:
      add(node, graph, after, count, conditionalWork(parameters->conditional));
      parameters->conditional.phGraph_out = findNode(*node).as<ConditionalWork>().handles.data();
      return;
    default:
      return add(node, graph, after, count, anyWork(*parameters));
  }
}

void GraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* parameters) {
  replace(findNode(node).work, anyWork(given(parameters)));
}

void GraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                  unsigned initial, unsigned flags) {
  require(handle && flags <= cudaGraphCondAssignDefault);
  Graph& found = findGraph(graph);
  auto memory = pools::of(Context::current()).graphs->take(sizeof initial, nullptr);
  found.conditions.push_back({memory, flags ? std::optional(initial) : std::nullopt});
  *handle = reinterpret_cast<uintptr_t>(memory->start());
}

void GraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                 cudaLaunchAttributeValue* value) {
  const auto& work = findNode(node).as<KernelWork>();
  if (attribute == cudaLaunchAttributeCooperative) {
    given(value).cooperative = work.launch.cooperative;
  } else if (attribute == cudaLaunchAttributePriority) {
    given(value).priority = work.priority;
  } else {
    require(attribute == cudaLaunchAttributeAccessPolicyWindow);
    given(value).accessPolicyWindow = work.accessPolicy;
  }
}

void GraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                 const cudaLaunchAttributeValue* value) {
  auto& work = findNode(node).as<KernelWork>();
  if (attribute == cudaLaunchAttributeCooperative) {
    if (given(value).cooperative) makeCooperative(work.kernel(), work.launch);
    work.launch.cooperative = value->cooperative;
  } else if (attribute == cudaLaunchAttributePriority) {
    work.priority = std::clamp(given(value).priority, kGreatestPriority, 0);
  } else {
    require(attribute == cudaLaunchAttributeAccessPolicyWindow);
    work.accessPolicy = given(value).accessPolicyWindow;
  }
}

void GraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from) {
  for (cudaLaunchAttributeID attribute :
       {cudaLaunchAttributeCooperative, cudaLaunchAttributePriority,
        cudaLaunchAttributeAccessPolicyWindow}) {
    cudaLaunchAttributeValue value;
    GraphKernelNodeGetAttribute(from, attribute, &value);
    GraphKernelNodeSetAttribute(to, attribute, &value);
  }
}

void GraphKernelNodePassAttributes(cudaGraphNode_t from, cudaGraphNode_t to) {
  GraphKernelNodeCopyAttributes(to, from);
}

}  // namespace anywarp::api
