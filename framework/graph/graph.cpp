#include "framework/graph/graph.hpp"

#include <algorithm>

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

}  // namespace foreflow
