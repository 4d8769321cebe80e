#include "graph/graph.h"

#include <algorithm>
#include <fstream>

#include "entries.h"

namespace anywarp::api {
namespace {

using namespace graph;

// With no array, gives the number of nodes. With one, fills it and gives how many it took.
void list(const Nodes& found, cudaGraphNode_t* nodes, cudaGraphEdgeData* edges, size_t* count) {
  size_t room = given(count);
  *count = nodes ? std::min(room, found.size()) : found.size();
  for (size_t i = 0; nodes && i < room; i++) nodes[i] = i < *count ? found[i]->handle : nullptr;
  if (nodes && edges) std::fill_n(edges, room, cudaGraphEdgeData{});
}

Nodes nodesOf(cudaGraph_t graph, bool onlyRoots) {
  Nodes found;
  for (const auto& node : findGraph(graph).nodes())
    if (!onlyRoots || node->dependencies.empty()) found.push_back(node.get());
  return found;
}

void changeEdges(Graph& graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to, size_t count,
                 void (Graph::*change)(Node&, Node&), void (Graph::*undo)(Node&, Node&)) {
  Nodes sources = graph.find(from, count), targets = graph.find(to, count);
  size_t done = 0;
  try {
    for (; done < count; done++) (graph.*change)(*sources[done], *targets[done]);
  } catch (const Error&) {
    while (done--) (graph.*undo)(*sources[done], *targets[done]);
    throw;
  }
}

}  // namespace

void GraphCreate(cudaGraph_t* graph, unsigned flags) {
  require(graph && flags == 0);
  *graph = (new Graph)->handle;
}

void GraphClone(cudaGraph_t* clone, cudaGraph_t original) {
  require(clone);
  require(findGraph(original).canBeCopied(), cudaErrorNotSupported);
  *clone = (new Graph(findGraph(original)))->handle;
}

void GraphDestroy(cudaGraph_t graph) {
  Graph& found = findGraph(graph);
  require(!found.isInsideNode);
  require(found.captures == 0, cudaErrorIllegalState);
  delete &found;
}

void GraphDestroyNode(cudaGraphNode_t node) {
  Node& found = findNode(node);
  require(!found.graph.managesMemory(), cudaErrorNotSupported);
  require(found.graph.captures == 0, cudaErrorIllegalState);
  for (const Graph* inner : subgraphsOf(found.work))
    require(inner->captures == 0, cudaErrorIllegalState);
  found.graph.remove(found);
}

void GraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  list(nodesOf(graph, false), nodes, nullptr, count);
}

void GraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  list(nodesOf(graph, true), nodes, nullptr, count);
}

void GraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  given(type) = typeOf(findNode(node).work);
}

void GraphNodeFindInClone(cudaGraphNode_t* found, cudaGraphNode_t original, cudaGraph_t clone) {
  const auto& nodes = findGraph(clone).nodes();
  auto copy = std::find_if(nodes.begin(), nodes.end(),
                           [&](const auto& node) { return node->origin == original; });
  require(original && copy != nodes.end());
  given(found) = (*copy)->handle;
}

void GraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned) {
  std::string text = asDot(findGraph(graph));
  std::ofstream file(&given(path));
  require(bool(file << text << std::flush), cudaErrorOperatingSystem);
}

void GraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                          const cudaGraphEdgeData*, size_t count) {
  GraphAddEdges(graph, from, to, count);
}

void GraphAddEdges(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                   size_t count) {
  changeEdges(findGraph(graph), from, to, count, &Graph::connect, &Graph::disconnect);
}

void GraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                             const cudaGraphNode_t* to, const cudaGraphEdgeData*, size_t count) {
  GraphRemoveEdges(graph, from, to, count);
}

void GraphRemoveEdges(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                      size_t count) {
  require(!findGraph(graph).managesMemory(), cudaErrorNotSupported);
  changeEdges(findGraph(graph), from, to, count, &Graph::disconnect, &Graph::connect);
}

void GraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                   cudaGraphEdgeData* edges, size_t* count) {
  require(!from == !to);
  Nodes sources, targets;
  for (const auto& node : findGraph(graph).nodes())
    for (Node* earlier : node->dependencies)
      sources.push_back(earlier), targets.push_back(node.get());
  size_t room = given(count);
  list(sources, from, edges, &room);
  list(targets, to, nullptr, count);
}

void GraphListEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, size_t* count) {
  GraphGetEdges(graph, from, to, nullptr, count);
}

void GraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                              cudaGraphEdgeData* edges, size_t* count) {
  list(findNode(node).dependencies, nodes, edges, count);
}

void GraphNodeListDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
  GraphNodeGetDependencies(node, nodes, nullptr, count);
}

void GraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                cudaGraphEdgeData* edges, size_t* count) {
  list(findNode(node).dependents, nodes, edges, count);
}

void GraphNodeListDependents(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
  GraphNodeGetDependentNodes(node, nodes, nullptr, count);
}

void UserObjectCreate(cudaUserObject_t* object, void* data, cudaHostFn_t destroy,
                      unsigned references, unsigned flags) {
  require(object && destroy && references > 0 && flags == cudaUserObjectNoDestructorSync);
  auto created = std::make_shared<UserObject>(data, destroy);
  created->retain(references);
  *object = created->handle;
}

void UserObjectRetain(cudaUserObject_t object, unsigned count) {
  findUserObject(object)->retain(count);
}

void UserObjectRelease(cudaUserObject_t object, unsigned count) {
  findUserObject(object)->release(count);
}

void GraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count,
                           unsigned flags) {
  require(count > 0 && flags <= cudaGraphUserObjectMove);
  Graph& holder = findGraph(graph);
  std::shared_ptr<UserObject> found = findUserObject(object);
  if (flags) found->release(count);
  holder.userObjects[found] += count;
}

void GraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count) {
  auto& held = findGraph(graph).userObjects;
  auto found = held.find(findUserObject(object));
  require(found != held.end() && count > 0 && count <= found->second);
  if ((found->second -= count) == 0) held.erase(found);
}

}  // namespace anywarp::api
