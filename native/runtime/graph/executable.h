// An instantiated graph. A launch gives its nodes to one stream, in an order that the edges
// allow, so that graphs need nothing from a device beyond its queues.
#pragma once

#include <unordered_map>

#include "graph/graph.h"

namespace anywarp::graph {

class Executable {
 public:
  Executable(const Graph& graph, unsigned long long flags);

  void launch(Stream& stream);
  // Takes the parameters of a graph of the same shape, or else changes nothing.
  cudaGraphExecUpdateResultInfo update(const Graph& graph);

  // These name a node of the graph that was instantiated.
  void replace(cudaGraphNode_t original, Work&& work);
  bool isEnabled(cudaGraphNode_t original);
  void enable(cudaGraphNode_t original, bool enabled);

  const unsigned long long flags;

 private:
  class Run;

  void plan(const Graph& graph);
  Node& copyOf(cudaGraphNode_t original);
  Node& switchable(cudaGraphNode_t original);

  std::mutex mutex_;
  Graph graph_;
  std::unordered_map<const Graph*, Nodes> orders_;
  std::unordered_map<cudaGraphNode_t, Node*> copies_;
  std::vector<std::shared_ptr<UserObject>> userObjects_;
  std::vector<std::shared_ptr<PoolBlock>> allocations_, conditions_;
  std::shared_ptr<Marker> lastLaunch_;
  std::weak_ptr<Stream> lastStream_;
};

cudaGraphExec_t instantiate(Graph& graph, unsigned long long flags);
std::shared_ptr<Executable> findExecutable(cudaGraphExec_t handle);
void destroyExecutable(cudaGraphExec_t handle);

}  // namespace anywarp::graph
