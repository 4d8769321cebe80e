#include <iomanip>
#include <sstream>

#include "graph/graph.h"

namespace anywarp::graph {
namespace {

std::string spell(dim3 size) {
  return std::to_string(size.x) + "x" + std::to_string(size.y) + "x" + std::to_string(size.z);
}

std::string withSize(const char* action, size_t bytes) {
  return action + (" " + std::to_string(bytes)) + " bytes";
}

std::string label(const KernelWork& work) {
  return demangle(work.kernel().description.name) + " <<<" + spell(work.launch.grid) + ", " +
         spell(work.launch.block) + ">>>";
}
std::string label(const EmptyWork&) { return "empty"; }
std::string label(const CopyWork& work) { return withSize("copy", work.copy.extent.total()); }
std::string label(const FillWork& work) { return withSize("fill", work.fill.extent.total()); }
std::string label(const HostWork&) { return "host function"; }
std::string label(const ChildWork&) { return "child graph"; }
std::string label(const RecordWork&) { return "record event"; }
std::string label(const WaitWork&) { return "wait for event"; }
std::string label(const AllocationWork& work) { return withSize("allocate", work.bytes); }
std::string label(const FreeWork&) { return "free"; }
std::string label(const ConditionalWork&) { return "conditional"; }

void write(std::ostream& out, const Graph& graph) {
  for (const auto& node : graph.nodes()) {
    std::string text = std::visit([](const auto& work) { return label(work); }, node->work);
    out << "  n" << node->handle << " [label=" << std::quoted(text) << "];\n";
    for (const Node* earlier : node->dependencies)
      out << "  n" << earlier->handle << " -> n" << node->handle << ";\n";
    for (const Graph* inner : subgraphsOf(node->work)) {
      out << "  subgraph cluster" << inner->handle << " {\n";
      write(out, *inner);
      out << "  }\n";
      for (const auto& first : inner->nodes())
        if (first->dependencies.empty())
          out << "  n" << node->handle << " -> n" << first->handle << " [style=dashed];\n";
    }
  }
}

}  // namespace

std::string asDot(const Graph& graph) {
  std::ostringstream out;
  write(out, graph);
  return "digraph {\n" + out.str() + "}\n";
}

}  // namespace anywarp::graph
