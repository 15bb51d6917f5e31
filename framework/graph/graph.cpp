#include "framework/graph/graph.hpp"

#include <algorithm>
#include <set>

#include "framework/base/text.hpp"

namespace foreflow {

Identity identity_of(const Vertex& vertex) {
  Identity identity{{"type", vertex.type}};
  for (const Input* input : vertex.node->declared.inputs) {
    identity["width of " + input->name] = std::to_string(input->width());
  }
  for (const Parameter* parameter : vertex.node->declared.parameters) {
    if (!parameter->rules().live) identity[parameter->name()] = parameter->canonical();
  }
  return identity;
}

std::string Graph::name_of(const Wire& wire) const {
  const std::string& node = vertices[wire.vertex].name();
  return output(wire).name == "out" ? node : node + "." + output(wire).name;
}

std::vector<Wire> Graph::visible(const std::vector<Wire>& wires) const {
  std::vector<Wire> found;
  std::set<Wire> passed;  // Each channel's copy of a subgraph may lead to the same join.
  for (std::vector<Wire> pending(wires.rbegin(), wires.rend()); !pending.empty();) {
    const Wire wire = pending.back();
    pending.pop_back();
    const Vertex& from = vertices[wire.vertex];
    if (!from.is_internal()) {
      found.push_back(wire);
    } else if (passed.insert(wire).second) {
      pending.insert(pending.end(), from.wires.front().rbegin(), from.wires.front().rend());
    }
  }
  return found;
}

const Vertex& Graph::vertex(std::string_view name) const {
  std::vector<std::string> names;
  for (const Vertex& candidate : vertices) {
    if (candidate.is_internal()) continue;
    if (candidate.name() == name) return candidate;
    names.push_back(candidate.name());
  }
  refuse({}, "no node is named {}; {}", quote(name), suggest(name, names));
}

std::vector<Source*> Graph::sources() const {
  std::vector<Source*> found;
  for (const Vertex& candidate : vertices) {
    if (auto* source = dynamic_cast<Source*>(candidate.node.get())) found.push_back(source);
  }
  return found;
}

bool Graph::is_live() const {
  return std::ranges::any_of(
      sources(), [](const Source* source) { return source->supply() == Source::Supply::live; });
}

bool Graph::is_irreplaceable() const {
  return std::ranges::any_of(
      sources(), [](const Source* source) { return source->supply() >= Source::Supply::piped; });
}

}  // namespace foreflow
