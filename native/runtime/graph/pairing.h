// Matches the nodes of two graphs as cudaGraphExecUpdate does: the last nodes in the order in
// which they were made, and from them each node's dependencies in the order of its edges.
#pragma once

#include <unordered_map>

#include "graph/graph.h"

namespace anywarp::graph {

class Pairing {
 public:
  Pairing(Graph& graph, const Graph& partner) { match(graph, partner); }

  cudaGraphExecUpdateResultInfo outcome = {};
  // Both include what the nodes hold, and are complete only on success.
  std::unordered_map<Node*, const Node*> pairs;
  std::vector<std::pair<Graph*, const Graph*>> graphs;

 private:
  bool match(Graph& graph, const Graph& partner);
  bool matchWork(Node& node, const Node& partner);
  bool mismatch(cudaGraphExecUpdateResult result, const Node* node = nullptr);
};

}  // namespace anywarp::graph
