#include "graph/work.h"

#include "core/registry.h"
#include "core/transfer.h"
#include "graph/graph.h"

namespace anywarp::graph {

Subgraph::Subgraph() : graph_(new Graph) { graph_->isInsideNode = true; }
Subgraph::Subgraph(const Graph& original) : graph_(new Graph(original)) {
  graph_->isInsideNode = true;
}
Subgraph::Subgraph(Subgraph&&) noexcept = default;
Subgraph::~Subgraph() = default;

Subgraph& Subgraph::operator=(Subgraph other) noexcept {
  graph_.swap(other.graph_);
  return *this;
}

Kernel& KernelWork::kernel() const {
  std::shared_ptr<Kernel> found = loaded.lock();
  if (!found)
    fail(cudaErrorInvalidResourceHandle,
         "a graph uses a kernel whose module was unloaded, or whose device was reset");
  return *found;
}

void** KernelWork::arguments() {
  addresses = unpackArguments(kernel(), launch.arguments.data(), launch.arguments.size());
  return addresses.data();
}

cudaGraphNodeType typeOf(const Work& work) {
  return std::visit([](const auto& each) { return each.kType; }, work);
}

std::vector<Graph*> subgraphsOf(const Work& work) {
  std::vector<Graph*> graphs;
  if (auto* parent = std::get_if<ChildWork>(&work)) graphs.push_back(&*parent->child);
  if (auto* conditional = std::get_if<ConditionalWork>(&work))
    for (const Subgraph& body : conditional->bodies) graphs.push_back(&*body);
  return graphs;
}

KernelWork kernelWork(const void* stub, Context& context, const LaunchShape& shape,
                      void** arguments) {
  Kernel& kernel = registry::findKernel(stub, context);
  return {stub, kernel.self, prepareLaunch(kernel, shape, arguments)};
}

KernelWork kernelWork(const cudaKernelNodeParams& parameters) {
  Context& context = Context::current();
  const auto& [stub, grid, block, sharedBytes, arguments, extra] = parameters;
  EitherArguments either(registry::findKernel(stub, context), arguments, extra);
  return kernelWork(stub, context, {grid, block, sharedBytes}, either.addresses());
}

CopyWork copyWork(const cudaMemcpy3DParms& parameters) {
  CopyWork work = copyWork(solidCopy(parameters), parameters.kind);
  work.parameters = parameters;
  return work;
}

CopyWork copyWork(const Copy& copy, cudaMemcpyKind kind) {
  const Extent& extent = copy.extent;
  require(extent.total() > 0);
  checkCopy(copy, kind);
  auto describe = [&](const Rows& rows) -> cudaPitchedPtr {
    size_t pitch = std::max(rows.pitch, extent.bytes);
    return {rows.start, pitch, extent.bytes, std::max(rows.slice / pitch, extent.height)};
  };
  cudaMemcpy3DParms parameters = {};
  parameters.srcPtr = describe(copy.from), parameters.dstPtr = describe(copy.to);
  parameters.extent = {extent.bytes, extent.height, extent.depth}, parameters.kind = kind;
  return {parameters, copy, !memory::find(copy.from.start)};
}

CopyWork linearWork(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copyWork({rowsAt(to), rowsAt(from), {bytes}}, kind);
}

CopyWork toSymbolWork(const void* symbol, const void* from, size_t bytes, size_t offset,
                      cudaMemcpyKind kind) {
  return linearWork(partOfSymbol(symbol, offset, bytes, kind, cudaMemcpyHostToDevice), from, bytes,
                    kind);
}

CopyWork fromSymbolWork(void* to, const void* symbol, size_t bytes, size_t offset,
                        cudaMemcpyKind kind) {
  return linearWork(to, partOfSymbol(symbol, offset, bytes, kind, cudaMemcpyDeviceToHost), bytes,
                    kind);
}

FillWork fillWork(const cudaMemsetParams& parameters) {
  const auto& [start, pitch, value, valueBytes, width, height] = parameters;
  require(valueBytes == 1 || valueBytes == 2 || valueBytes == 4);
  require(width && height && (height == 1 || width * valueBytes <= pitch));
  Fill fill = {rowsAt(start, pitch), {width * valueBytes, height}, value, valueBytes};
  checkFill(fill);
  return {fill};
}

HostWork hostWork(const cudaHostNodeParams& parameters) {
  require(parameters.fn);
  return {parameters};
}

ChildWork childWork(cudaGraph_t child) {
  const Graph& original = findGraph(child);
  require(original.canBeCopied(), cudaErrorNotSupported);
  return {Subgraph(original)};
}

FreeWork freeWork(void* pointer) {
  std::optional<memory::Allocation> found = memory::find(pointer);
  require(found && found->start == pointer && found->isPooled);
  return {pointer};
}

Work anyWork(const cudaGraphNodeParams& parameters) {
  switch (parameters.type) {
    case cudaGraphNodeTypeEmpty:
      return EmptyWork();
    case cudaGraphNodeTypeKernel: {
      const auto& [stub, grid, block, sharedBytes, arguments, extra] = parameters.kernel;
      return kernelWork({stub, grid, block, sharedBytes, arguments, extra});
    }
    case cudaGraphNodeTypeMemcpy:
      return copyWork(parameters.memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
      return fillWork(parameters.memset);
    case cudaGraphNodeTypeHost:
      return hostWork(parameters.host);
    case cudaGraphNodeTypeGraph:
      return childWork(parameters.graph.graph);
    case cudaGraphNodeTypeWaitEvent:
      return WaitWork(parameters.eventWait.event);
    case cudaGraphNodeTypeEventRecord:
      return RecordWork(parameters.eventRecord.event);
    default:
      fail(cudaErrorInvalidValue);
  }
}

void replace(Work& work, Work&& fresh) {
  require(work.index() == fresh.index());
  if (auto* next = std::get_if<KernelWork>(&fresh)) {
    const auto& last = std::get<KernelWork>(work);
    next->priority = last.priority, next->accessPolicy = last.accessPolicy;
    if (last.launch.cooperative) makeCooperative(next->kernel(), next->launch);
  }
  work = std::move(fresh);
}

}  // namespace anywarp::graph
