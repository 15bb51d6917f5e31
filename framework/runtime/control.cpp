#include "framework/runtime/control.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "framework/base/text.hpp"
#include "framework/graph/tracer.hpp"

namespace foreflow {
namespace {

/// Whether `name` is the node called `full` or a subgraph around it, or that in every channel's
/// copy.
bool is_under(std::string_view full, std::string_view name) {
  for (const char c : name) {
    if (full.starts_with('[') && c != '[') full.remove_prefix(full.find(']') + 1);
    if (!full.starts_with(c)) return false;
    full.remove_prefix(1);
  }
  return name.empty() || full.empty() || full.front() == '/' || full.front() == '[';
}

std::vector<Node*> nodes_under(const Graph& graph, std::string_view name) {
  std::vector<Node*> nodes;
  for (const Vertex& vertex : graph.vertices) {
    if (!vertex.is_internal() && is_under(vertex.name(), name)) nodes.push_back(vertex.node.get());
  }
  if (nodes.empty()) nodes.push_back(graph.vertex(name).node.get());  // refuses, with advice
  // One channel's copy is about to differ from the others.
  if (name.contains('[')) std::ranges::for_each(nodes, &Node::disband);
  return nodes;
}

bool is_score(const Node& node) {
  return node.role() == Role::sink && !node.faces_outward();
}

/// What a node has made of its wiring: a table's header, the scale of features, or a score.
std::vector<std::string> wiring_of(const Graph& graph, Tracer& tracer, const Vertex& vertex) {
  const Node& node = *vertex.node;
  const bool sink = node.role() == Role::sink;
  std::vector<std::string> wiring;
  for (std::size_t i = 0; i < vertex.wires.size(); ++i) {
    const Input& input = *node.declared.inputs[i];
    for (std::size_t c = 0; c < input.channels.size(); ++c) {
      wiring.push_back(sink ? input.channels[c].name
                            : fmt::to_string(input.channels[c].normalised));
      // A `select` keeps its name when its channels are swapped.
      if (sink)
        wiring.push_back(tracer.name_of(tracer.origin(tracer.feeding(input, c), false).strand));
    }
    if (!sink || node.faces_outward()) continue;
    for (const Wire& wire : graph.visible(vertex.wires[i])) wiring.push_back(graph.name_of(wire));
  }
  return wiring;
}

}  // namespace

std::vector<LiveParameter> live_parameters(const Graph& graph, std::string_view node,
                                           std::string_view parameter, const Location& where) {
  std::vector<LiveParameter> found;
  std::set<std::string> live;
  for (Node* target : nodes_under(graph, node)) {
    for (Parameter* setting : target->declared.parameters) {
      if (!setting->rules().live) continue;
      live.insert(setting->name());
      if (setting->name() == parameter) found.push_back({target, setting});
    }
  }
  if (!found.empty()) return found;
  refuse(where, "{} is not a parameter of {} that can change live; {}", quote(parameter),
         node.empty() ? "any node" : quote(node), suggest(parameter, {live.begin(), live.end()}));
}

std::vector<LiveParameter> freeze_flags(const Graph& graph, std::string_view node) {
  std::vector<LiveParameter> found;
  for (Node* target : nodes_under(graph, node)) {
    for (Parameter* setting : target->declared.parameters) {
      if (setting->rules().meaning.kind == Meaning::Kind::freeze && setting->rules().live)
        found.push_back({target, setting});
    }
  }
  if (found.empty()) refuse({}, "{} has nothing that can be frozen", quote(node));
  return found;
}

void set_parameter(const Graph& graph, std::string_view node, std::string_view parameter,
                   const Value& value) {
  for (const auto& [owner, setting] : live_parameters(graph, node, parameter, value.where)) {
    setting->assign(value);
    owner->retune();
  }
}

void reset(const Graph& graph, std::string_view node) {
  for (Node* target : nodes_under(graph, node)) target->reset();
}

void reset_scores(const Graph& graph, std::string_view node) {
  for (Node* target : nodes_under(graph, node)) {
    if (is_score(*target)) target->reset();
  }
}

std::set<const Node*> downstream_of(const Graph& graph, std::set<const Node*> nodes) {
  const auto is_reached = [&](std::size_t v) {
    return nodes.contains(graph.vertices[v].node.get());
  };
  const auto is_fed = [&](std::size_t v) {
    return is_reached(v) || std::ranges::any_of(std::views::join(graph.vertices[v].wires),
                                                is_reached, &Wire::vertex);
  };
  for (const Unit& unit : graph.units) {
    if (std::ranges::none_of(unit.vertices, is_fed)) continue;
    for (const std::size_t v : unit.vertices) nodes.insert(graph.vertices[v].node.get());
  }
  return nodes;
}

void mark_unchanged(Graph& graph, const Graph& previous) {
  Tracer before(previous);
  Tracer now(graph);
  for (Vertex& vertex : graph.vertices) {
    if (vertex.is_internal() || vertex.node->role() == Role::source) continue;
    const auto twin = std::ranges::find(previous.vertices, vertex.name(), &Vertex::name);
    vertex.inherited = twin != previous.vertices.end() && graph.rate == previous.rate &&
                       identity_of(*twin) == identity_of(vertex) &&
                       wiring_of(previous, before, *twin) == wiring_of(graph, now, vertex);
  }
  std::set<const Node*> replaced;
  for (const Vertex& vertex : graph.vertices) {
    if (!vertex.inherited && !vertex.is_internal()) replaced.insert(vertex.node.get());
  }
  const std::set<const Node*> affected = downstream_of(graph, replaced);
  for (Vertex& vertex : graph.vertices) {
    if (is_score(*vertex.node) && affected.contains(vertex.node.get())) vertex.inherited = false;
  }
}

void inherit(Graph& graph, const Graph& previous) {
  for (Vertex& vertex : graph.vertices) {
    if (!vertex.inherited || vertex.node->role() == Role::source) continue;
    const std::shared_ptr<Node>& twin = previous.vertex(vertex.name()).node;
    const Node::Declared& fresh = vertex.node->declared;
    const Node::Declared& kept = twin->declared;
    for (std::size_t i = 0; i < fresh.inputs.size(); ++i) {
      kept.inputs[i]->parts = fresh.inputs[i]->parts;
    }
    for (std::size_t p = 0; p < fresh.parameters.size(); ++p) {
      const Parameter& edited = *fresh.parameters[p];
      if (!edited.rules().live) continue;
      if (edited.given()) {
        kept.parameters[p]->assign({edited.canonical(), edited.where()});
      } else {
        kept.parameters[p]->assign_preset(edited.where());
      }
    }
    twin->context.where = vertex.where();
    twin->retune();
    vertex.node = twin;
  }
}

}  // namespace foreflow
