#include "graph/pairing.h"

#include <unordered_set>

namespace anywarp::graph {
namespace {

Nodes lastNodesOf(const Graph& graph) {
  Nodes last;
  for (const auto& node : graph.nodes())
    if (node->dependents.empty()) last.push_back(node.get());
  return last;
}

}  // namespace

bool Pairing::match(Graph& graph, const Graph& partner) {
  constexpr auto kReshaped = cudaGraphExecUpdateErrorTopologyChanged;
  Nodes pending = lastNodesOf(graph), partners = lastNodesOf(partner);
  if (graph.nodes().size() != partner.nodes().size() || pending.size() != partners.size())
    return mismatch(kReshaped);
  std::unordered_set<const Node*> taken;
  for (size_t i = 0; i < pending.size(); i++) {
    Node &node = *pending[i], &other = *partners[i];
    auto [pair, isNew] = pairs.emplace(&node, &other);
    if (!isNew && pair->second == &other) continue;
    if (!isNew || !taken.insert(&other).second ||
        node.dependencies.size() != other.dependencies.size())
      return mismatch(kReshaped, &other);
    if (!matchWork(node, other)) return false;
    pending.insert(pending.end(), node.dependencies.begin(), node.dependencies.end());
    partners.insert(partners.end(), other.dependencies.begin(), other.dependencies.end());
  }
  graphs.emplace_back(&graph, &partner);
  return true;
}

bool Pairing::matchWork(Node& node, const Node& partner) {
  if (node.work.index() != partner.work.index())
    return mismatch(cudaGraphExecUpdateErrorNodeTypeChanged, &partner);
  std::vector<Graph*> inner = subgraphsOf(node.work), innerPartners = subgraphsOf(partner.work);
  auto* conditional = std::get_if<ConditionalWork>(&partner.work);
  if (inner.size() != innerPartners.size() ||
      (conditional && conditional->kind != node.as<ConditionalWork>().kind))
    return mismatch(cudaGraphExecUpdateErrorParametersChanged, &partner);
  for (size_t i = 0; i < inner.size(); i++)
    if (!match(*inner[i], *innerPartners[i])) return false;
  return true;
}

bool Pairing::mismatch(cudaGraphExecUpdateResult result, const Node* node) {
  outcome = {result, node ? node->handle : nullptr, nullptr};
  return false;
}

}  // namespace anywarp::graph
