// What each kind of node does. The functions here check parameters as CUDA does, and copy them.
#pragma once

#include "core/launch.h"
#include "core/memory_pool.h"

namespace anywarp::graph {

class Graph;

// A graph inside a node. Copying the node copies the graph.
class Subgraph {
 public:
  Subgraph();
  explicit Subgraph(const Graph& original);
  Subgraph(const Subgraph& other) : Subgraph(*other) {}
  Subgraph(Subgraph&&) noexcept;
  Subgraph& operator=(Subgraph other) noexcept;
  ~Subgraph();

  Graph& operator*() const { return *graph_; }
  Graph* operator->() const { return graph_.get(); }

 private:
  std::unique_ptr<Graph> graph_;
};

struct EmptyWork {
  static constexpr auto kType = cudaGraphNodeTypeEmpty;
};

struct KernelWork {
  static constexpr auto kType = cudaGraphNodeTypeKernel;
  // Fails once the kernel has been unloaded.
  Kernel& kernel() const;
  // The address of each argument's copy, valid until the node changes.
  void** arguments();

  const void* stub;
  std::weak_ptr<Kernel> loaded;
  Launch launch;
  std::vector<void*> addresses = {};
  int priority = 0;
  cudaAccessPolicyWindow accessPolicy = {};
};

struct CopyWork {
  static constexpr auto kType = cudaGraphNodeTypeMemcpy;
  cudaMemcpy3DParms parameters;
  Copy copy;
  bool readsPageableMemory;
};

struct FillWork {
  static constexpr auto kType = cudaGraphNodeTypeMemset;
  Fill fill;
};

struct HostWork {
  static constexpr auto kType = cudaGraphNodeTypeHost;
  cudaHostNodeParams parameters;
  std::shared_ptr<HostCall> library = nullptr;  // What those call, if a library made the node.
};

struct ChildWork {
  static constexpr auto kType = cudaGraphNodeTypeGraph;
  Subgraph child;
};

template <cudaGraphNodeType type>
struct EventWork {
  static constexpr auto kType = type;
  explicit EventWork(cudaEvent_t handle) : handle(handle), event(findEvent(handle)) {}
  cudaEvent_t handle;
  std::shared_ptr<Event> event;
};
using RecordWork = EventWork<cudaGraphNodeTypeEventRecord>;
using WaitWork = EventWork<cudaGraphNodeTypeWaitEvent>;

struct AllocationWork {
  static constexpr auto kType = cudaGraphNodeTypeMemAlloc;
  std::shared_ptr<PoolBlock> block;
  size_t bytes;
  std::vector<cudaMemAccessDesc> rights = {};
};

struct FreeWork {
  static constexpr auto kType = cudaGraphNodeTypeMemFree;
  void* pointer;
};

struct ConditionalWork {
  static constexpr auto kType = cudaGraphNodeTypeConditional;
  char* condition;
  cudaGraphConditionalNodeType kind;
  std::vector<Subgraph> bodies;
  std::vector<cudaGraph_t> handles;
};

using Work = std::variant<EmptyWork, KernelWork, CopyWork, FillWork, HostWork, ChildWork,
                          RecordWork, WaitWork, AllocationWork, FreeWork, ConditionalWork>;

cudaGraphNodeType typeOf(const Work& work);
// The graphs that a node holds.
std::vector<Graph*> subgraphsOf(const Work& work);

KernelWork kernelWork(const void* stub, Context& context, const LaunchShape& shape,
                      void** arguments);
KernelWork kernelWork(const cudaKernelNodeParams& parameters);
CopyWork copyWork(const cudaMemcpy3DParms& parameters);
CopyWork copyWork(const Copy& copy, cudaMemcpyKind kind);
CopyWork linearWork(void* to, const void* from, size_t bytes, cudaMemcpyKind kind);
CopyWork toSymbolWork(const void* symbol, const void* from, size_t bytes, size_t offset,
                      cudaMemcpyKind kind);
CopyWork fromSymbolWork(void* to, const void* symbol, size_t bytes, size_t offset,
                        cudaMemcpyKind kind);
FillWork fillWork(const cudaMemsetParams& parameters);
HostWork hostWork(const cudaHostNodeParams& parameters);
ChildWork childWork(cudaGraph_t child);
FreeWork freeWork(void* pointer);
// Any kind whose parameters can be set again.
Work anyWork(const cudaGraphNodeParams& parameters);

// Gives a node new parameters. A kernel keeps its attributes.
void replace(Work& work, Work&& fresh);

}  // namespace anywarp::graph
