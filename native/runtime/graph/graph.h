// Graphs as programs build them. As in CUDA, two threads may not change one graph at once.
#pragma once

#include <unordered_set>

#include "graph/user_object.h"
#include "graph/work.h"

namespace anywarp::graph {

struct Node;
using Nodes = std::vector<Node*>;

struct Node {
  Node(Graph& graph, Work work);
  Node(const Node&) = delete;
  ~Node();

  template <class Kind>
  Kind& as() {
    return given(std::get_if<Kind>(&work));
  }

  Graph& graph;
  Work work;
  Nodes dependencies, dependents;
  const cudaGraphNode_t handle;
  cudaGraphNode_t origin = nullptr;  // The node that this one is a copy of.
  bool enabled = true;
};

// A value that kernels set and a conditional node reads. Its handle is its address.
struct Condition {
  std::shared_ptr<PoolBlock> memory;
  std::optional<unsigned> initial;
};

class Graph {
 public:
  Graph();
  Graph(const Graph& original);
  ~Graph();

  // Fails unless each of these is one of its nodes.
  Nodes find(const cudaGraphNode_t* handles, size_t count) const;
  Node& add(Work work, const Nodes& after);
  // Takes over the memory of an allocation that is freed before `after`, if one is large enough.
  Node& addAllocation(Context& context, size_t bytes, const Nodes& after);
  void remove(Node& node);
  void connect(Node& from, Node& to);
  void disconnect(Node& from, Node& to);

  const std::vector<std::unique_ptr<Node>>& nodes() const { return nodes_; }
  // Each node after all that it depends on. Fails if there is a cycle.
  Nodes inOrder() const;
  bool managesMemory() const { return managesMemory_; }
  bool canBeCopied() const;

  const cudaGraph_t handle;
  bool isInsideNode = false;
  std::atomic<int> captures{0};  // How many are adding to it.
  std::map<std::shared_ptr<UserObject>, unsigned> userObjects;
  std::vector<Condition> conditions;
  std::weak_ptr<void> lastInstance;

 private:
  std::vector<std::unique_ptr<Node>> nodes_;
  bool managesMemory_ = false;
};

std::unordered_set<const Node*> withAncestors(Nodes nodes);

Graph& findGraph(cudaGraph_t handle);
Node& findNode(cudaGraphNode_t handle);

// The graph in Graphviz's language.
std::string asDot(const Graph& graph);

}  // namespace anywarp::graph
