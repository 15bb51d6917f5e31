#include "framework/graph/draw.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <set>

namespace foreflow {
namespace {

std::string escaped(std::string text) {
  boost::replace_all(text, "\\", "\\\\");
  boost::replace_all(text, "\"", "\\\"");
  boost::replace_all(text, "&", "&amp;");
  boost::replace_all(text, "\n", " ");
  return text;
}

}  // namespace

std::vector<Edge> visible_edges(const Graph& graph) {
  std::vector<Edge> edges;
  for (std::size_t v = 0; v < graph.vertices.size(); ++v) {
    const Vertex& vertex = graph.vertices[v];
    for (std::size_t i = 0; i < vertex.wires.size() && !vertex.is_internal(); ++i) {
      const std::vector<Wire> listed = graph.visible(vertex.wires[i]);
      const std::set<Wire> wires(listed.begin(), listed.end());
      for (const Wire& wire : wires) edges.push_back({wire, v, vertex.node->declared.inputs[i]});
    }
  }
  return edges;
}

std::string draw(const Graph& graph, const std::vector<std::string>& threads) {
  std::map<std::string, std::string> boxes;
  for (std::size_t v = 0; v < graph.vertices.size(); ++v) {
    const Vertex& vertex = graph.vertices[v];
    if (vertex.is_internal()) continue;
    boxes[threads[v]] += fmt::format("    n{} [label=\"{}\\n{}\"{}];\n", v, escaped(vertex.name()),
                                     escaped(vertex.type),
                                     vertex.node->role() == Role::filter ? "" : ", shape=ellipse");
  }
  std::string text = "digraph foreflow {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n";
  std::size_t box = 0;
  for (const auto& [label, nodes] : boxes) {
    text += fmt::format("  subgraph cluster_{} {{\n    label=\"{}\";\n    color=gray;\n{}  }}\n",
                        box++, label, nodes);
  }
  for (const Edge& edge : visible_edges(graph)) {
    const Output& output = graph.output(edge.from);
    std::string label = output.name == "out" ? "" : output.name + " ";
    if (edge.input->name != "in") label += "to " + edge.input->name + " ";
    if (output.width > 1) label += fmt::format("({})", output.width);
    text +=
        fmt::format("  n{} -> n{} [label=\"{}\"{}];\n", edge.from.vertex, edge.to, escaped(label),
                    edge.input->options.phase == Phase::second ? ", style=dashed" : "");
  }
  return text + "}\n";
}

}  // namespace foreflow
