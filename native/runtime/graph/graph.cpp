#include "graph/graph.h"

#include <algorithm>
#include <queue>

#include "core/handles.h"

namespace anywarp::graph {
namespace {

auto& graphHandles() {
  static auto& table = *new HandleTable<cudaGraph_t, Graph, cudaErrorInvalidValue>;
  return table;
}

auto& nodeHandles() {
  static auto& table = *new HandleTable<cudaGraphNode_t, Node, cudaErrorInvalidValue>;
  return table;
}

bool holds(const Nodes& nodes, const Node& node) {
  return std::find(nodes.begin(), nodes.end(), &node) != nodes.end();
}

void erase(Nodes& nodes, const Node& node) {
  nodes.erase(std::remove(nodes.begin(), nodes.end(), &node), nodes.end());
}

}  // namespace

Node::Node(Graph& graph, Work work)
    : graph(graph), work(std::move(work)), handle(nodeHandles().add(unowned(this))) {}
Node::~Node() { nodeHandles().remove(handle); }

Graph::Graph() : handle(graphHandles().add(unowned(this))) {}
Graph::~Graph() { graphHandles().remove(handle); }

Graph::Graph(const Graph& original) : Graph() {
  userObjects = original.userObjects, conditions = original.conditions;
  std::unordered_map<const Node*, Node*> copies;
  for (const auto& node : original.nodes_)
    (copies[node.get()] = &add(node->work, {}))->origin = node->handle;
  for (const auto& node : original.nodes_)
    for (const Node* earlier : node->dependencies) connect(*copies[earlier], *copies[node.get()]);
}

Nodes Graph::find(const cudaGraphNode_t* handles, size_t count) const {
  require(handles || count == 0);
  Nodes found;
  for (size_t i = 0; i < count; i++)
    require(&found.emplace_back(&findNode(handles[i]))->graph == this);
  return found;
}

Node& Graph::add(Work work, const Nodes& after) {
  require(std::unordered_set<Node*>(after.begin(), after.end()).size() == after.size());
  cudaGraphNodeType type = typeOf(work);
  managesMemory_ |= type == cudaGraphNodeTypeMemAlloc || type == cudaGraphNodeTypeMemFree;
  Node& node = *nodes_.emplace_back(std::make_unique<Node>(*this, std::move(work)));
  node.dependencies = after;
  for (Node* earlier : after) earlier->dependents.push_back(&node);
  return node;
}

Node& Graph::addAllocation(Context& context, size_t bytes, const Nodes& after) {
  require(bytes > 0);
  std::unordered_set<const Node*> earlier = withAncestors(after);
  std::map<const void*, std::shared_ptr<PoolBlock>> taken, freed;
  for (const auto& node : nodes_) {
    if (auto* allocation = std::get_if<AllocationWork>(&node->work)) {
      taken[allocation->block->start()] = allocation->block;
      freed.erase(allocation->block->start());
    } else if (auto* free = std::get_if<FreeWork>(&node->work); free && earlier.count(node.get())) {
      if (taken.count(free->pointer)) freed[free->pointer] = taken[free->pointer];
    }
  }
  for (const auto& [start, block] : freed)
    if (block->bytes >= bytes && &block->pool->context == &context)
      return add(AllocationWork{block, bytes}, after);
  return add(AllocationWork{pools::of(context).graphs->take(bytes, nullptr), bytes}, after);
}

void Graph::remove(Node& node) {
  for (Node* earlier : node.dependencies) erase(earlier->dependents, node);
  for (Node* later : node.dependents) erase(later->dependencies, node);
  auto isIt = [&](const auto& each) { return each.get() == &node; };
  nodes_.erase(std::find_if(nodes_.begin(), nodes_.end(), isIt));
}

void Graph::connect(Node& from, Node& to) {
  require(&from != &to && !holds(to.dependencies, from));
  to.dependencies.push_back(&from);
  from.dependents.push_back(&to);
}

void Graph::disconnect(Node& from, Node& to) {
  require(holds(to.dependencies, from));
  erase(to.dependencies, from);
  erase(from.dependents, to);
}

// Among the nodes that are ready, the one made first goes first: a captured graph then runs in
// the order in which its calls were made.
Nodes Graph::inOrder() const {
  struct Progress {
    size_t number, waitingFor;
  };
  std::unordered_map<const Node*, Progress> progress;
  std::priority_queue<size_t, std::vector<size_t>, std::greater<>> ready;
  for (size_t number = 0; number < nodes_.size(); number++) {
    progress[nodes_[number].get()] = {number, nodes_[number]->dependencies.size()};
    if (nodes_[number]->dependencies.empty()) ready.push(number);
  }
  Nodes order;
  while (!ready.empty()) {
    order.push_back(nodes_[ready.top()].get());
    ready.pop();
    for (const Node* later : order.back()->dependents)
      if (--progress[later].waitingFor == 0) ready.push(progress[later].number);
  }
  require(order.size() == nodes_.size());
  return order;
}

bool Graph::canBeCopied() const {
  return !managesMemory_ && std::none_of(nodes_.begin(), nodes_.end(), [](const auto& node) {
    return typeOf(node->work) == cudaGraphNodeTypeConditional;
  });
}

std::unordered_set<const Node*> withAncestors(Nodes pending) {
  std::unordered_set<const Node*> seen;
  while (!pending.empty()) {
    const Node* node = pending.back();
    pending.pop_back();
    if (seen.insert(node).second)
      pending.insert(pending.end(), node->dependencies.begin(), node->dependencies.end());
  }
  return seen;
}

Graph& findGraph(cudaGraph_t handle) { return *graphHandles().find(handle); }
Node& findNode(cudaGraphNode_t handle) { return *nodeHandles().find(handle); }

}  // namespace anywarp::graph
