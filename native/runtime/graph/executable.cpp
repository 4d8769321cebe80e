#include "graph/executable.h"

#include <algorithm>

#include "core/handles.h"
#include "core/host_backed.h"
#include "core/transfer.h"
#include "graph/capture.h"
#include "graph/pairing.h"

namespace anywarp::graph {
namespace {

auto& executables() {
  static auto& table = *new HandleTable<cudaGraphExec_t, Executable, cudaErrorInvalidValue>;
  return table;
}

// Takes the parameters of a node's partner, but keeps the graphs that the node holds.
void adoptAll(const Pairing& pairing) {
  for (auto [node, partner] : pairing.pairs) {
    if (auto* conditional = std::get_if<ConditionalWork>(&node->work)) {
      conditional->condition = std::get<ConditionalWork>(partner->work).condition;
    } else if (subgraphsOf(node->work).empty()) {
      node->work = partner->work;
    }
  }
  for (auto [graph, partner] : pairing.graphs)
    graph->userObjects = partner->userObjects, graph->conditions = partner->conditions;
}

}  // namespace

// One launch.
class Executable::Run {
 public:
  Run(Executable& executable, Stream& stream) : executable_(executable), stream_(stream) {}

  void submit(const Graph& graph) {
    for (const Node* node : executable_.orders_.at(&graph))
      if (node->enabled) std::visit([this](const auto& work) { submit(work); }, node->work);
  }

 private:
  void submit(const EmptyWork&) {}
  void submit(const ChildWork& work) { submit(*work.child); }
  void submit(const FillWork& work) { stream_.submit(work.fill); }
  void submit(const AllocationWork& work) { pools::lend(work.block); }
  void submit(const FreeWork& work) { pools::recall(work.pointer)->noteLastUse(stream_); }

  void submit(const HostWork& work) {
    if (work.library) return stream_.submit(HostCall(*work.library));
    stream_.call(work.parameters.fn, work.parameters.userData);
  }

  void submit(const KernelWork& work) {
    Kernel& kernel = work.kernel();
    Launch launch = work.launch;
    kernel.chooseCode(launch);
    on(kernel.context, [&](Stream& stream) { stream.submit(std::move(launch)); });
  }

  void submit(const CopyWork& work) {
    // A GPU's driver reads pageable memory when it is given the copy, not when it gets to it.
    if (work.readsPageableMemory && !isHostBacked(stream_.context.device)) stream_.synchronize();
    stream_.submit(work.copy);
  }

  void submit(const RecordWork& work) {
    on(work.event->context, [&](Stream& stream) { work.event->record(stream); });
  }

  void submit(const WaitWork& work) {
    if (std::shared_ptr<Marker> marker = work.event->marker()) stream_.waitFor(marker);
  }

  // The host makes the choice, so it waits here for the work before.
  void submit(const ConditionalWork& work) {
    auto read = [&] {
      unsigned value = 0;
      stream_.submit(Copy{rowsAt(&value), rowsAt(work.condition), {sizeof value}});
      stream_.synchronize();
      return value;
    };
    if (work.kind == cudaGraphCondTypeWhile) {
      while (read()) submit(*work.bodies[0]);
      return;
    }
    unsigned chosen = work.kind == cudaGraphCondTypeIf ? !read() : read();
    if (chosen < work.bodies.size()) submit(*work.bodies[chosen]);
  }

  // Work for another device makes a detour through a stream there.
  template <class Action>
  void on(Context& context, Action action) {
    if (&context == &stream_.context) return action(stream_);
    std::shared_ptr<Stream> detour = context.addStream({false, false});
    detour->waitFor(stream_.mark(false));
    action(*detour);
    stream_.waitFor(detour->mark(false));
    context.retire(detour);
  }

  Executable& executable_;
  Stream& stream_;
};

Executable::Executable(const Graph& graph, unsigned long long flags) : flags(flags), graph_(graph) {
  plan(graph_);
}

void Executable::plan(const Graph& graph) {
  if (&graph == &graph_) userObjects_.clear(), allocations_.clear(), conditions_.clear();
  for (const auto& [object, count] : graph.userObjects) userObjects_.push_back(object);
  for (const Condition& condition : graph.conditions) conditions_.push_back(condition.memory);
  if (!orders_.count(&graph)) orders_[&graph] = graph.inOrder();
  for (const auto& node : graph.nodes()) {
    copies_[node->origin] = node.get();
    if (auto* work = std::get_if<AllocationWork>(&node->work)) allocations_.push_back(work->block);
    for (const Graph* inner : subgraphsOf(node->work)) plan(*inner);
  }
}

void Executable::launch(Stream& stream) {
  std::lock_guard lock(mutex_);
  if (stream.isCapturing()) capture::refuse(stream, cudaErrorStreamCaptureUnsupported);
  for (const auto& block : allocations_) {
    require(!block->pool->lifetime.ended());
    require(!pools::isLent(block->start()) || flags & cudaGraphInstantiateFlagAutoFreeOnLaunch);
  }
  // Launches of one graph never overlap.
  if (lastLaunch_ && lastStream_.lock().get() != &stream) stream.waitFor(lastLaunch_);
  for (const auto& [graph, order] : orders_)
    for (const auto& [memory, initial] : graph->conditions)
      if (initial) stream.submit(Fill{rowsAt(memory->start()), {memory->bytes}, *initial, 4});
  Run(*this, stream).submit(graph_);
  for (const auto& memory : conditions_) memory->noteLastUse(stream);
  if (!userObjects_.empty()) stream.submit(HostCall{[held = userObjects_] {}});
  lastLaunch_ = stream.mark(false), lastStream_ = stream.weak_from_this();
}

cudaGraphExecUpdateResultInfo Executable::update(const Graph& graph) {
  std::lock_guard lock(mutex_);
  Pairing pairing(graph_, graph);
  if (pairing.outcome.result == cudaGraphExecUpdateSuccess) adoptAll(pairing), plan(graph_);
  return pairing.outcome;
}

void Executable::replace(cudaGraphNode_t original, Work&& work) {
  std::lock_guard lock(mutex_);
  Node& node = copyOf(original);
  auto* parent = std::get_if<ChildWork>(&work);
  if (!parent) return graph::replace(node.work, std::move(work));
  Pairing pairing(*node.as<ChildWork>().child, *parent->child);
  require(pairing.outcome.result == cudaGraphExecUpdateSuccess);
  adoptAll(pairing), plan(graph_);
}

bool Executable::isEnabled(cudaGraphNode_t original) {
  std::lock_guard lock(mutex_);
  return switchable(original).enabled;
}

void Executable::enable(cudaGraphNode_t original, bool enabled) {
  std::lock_guard lock(mutex_);
  switchable(original).enabled = enabled;
}

Node& Executable::copyOf(cudaGraphNode_t original) {
  auto found = copies_.find(original);
  require(found != copies_.end());
  return *found->second;
}

Node& Executable::switchable(cudaGraphNode_t original) {
  Node& node = copyOf(original);
  require(typeOf(node.work) <= cudaGraphNodeTypeMemset);
  return node;
}

cudaGraphExec_t instantiate(Graph& graph, unsigned long long flags) {
  // Two instances would share the graph's allocations.
  require(!graph.managesMemory() || graph.lastInstance.expired(), cudaErrorNotSupported);
  auto executable = std::make_shared<Executable>(graph, flags);
  graph.lastInstance = executable;
  return executables().add(executable);
}

std::shared_ptr<Executable> findExecutable(cudaGraphExec_t handle) {
  return executables().find(handle);
}

void destroyExecutable(cudaGraphExec_t handle) { executables().remove(handle); }

}  // namespace anywarp::graph
