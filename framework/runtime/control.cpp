#include "framework/runtime/control.hpp"

#include <algorithm>
#include <set>

#include "framework/base/text.hpp"

namespace foreflow {
namespace {

std::vector<Node*> nodes_under(const Graph& graph, std::string_view name) {
  std::vector<Node*> nodes;
  for (const Vertex& vertex : graph.vertices) {
    const std::string& full = vertex.name();
    const bool inside =
        name.empty() || full == name ||
        (full.starts_with(name) && (full[name.size()] == '/' || full[name.size()] == '['));
    if (inside && !vertex.is_internal()) nodes.push_back(vertex.node.get());
  }
  if (nodes.empty()) nodes.push_back(graph.vertex(name).node.get());  // refuses, with advice
  return nodes;
}

}  // namespace

void set_parameter(const Graph& graph, std::string_view node, std::string_view parameter,
                   const Value& value) {
  std::set<std::string> live;
  for (Node* target : nodes_under(graph, node)) {
    for (Parameter* setting : target->declared.parameters) {
      if (!setting->rules().live) continue;
      live.insert(setting->name());
      if (setting->name() != parameter) continue;
      setting->assign(value);
      target->retune();
    }
  }
  if (live.contains(std::string(parameter))) return;
  refuse(value.where, "{} is not a parameter of {} that can change live; {}", quote(parameter),
         node.empty() ? "any node" : quote(node), suggest(parameter, {live.begin(), live.end()}));
}

void reset(const Graph& graph, std::string_view node) {
  for (Node* target : nodes_under(graph, node)) target->reset();
}

void mark_unchanged(Graph& graph, const Graph& previous) {
  for (Vertex& vertex : graph.vertices) {
    if (vertex.is_internal() || vertex.node->role() == Role::source) continue;
    const auto twin = std::ranges::find(previous.vertices, vertex.name(), &Vertex::name);
    vertex.inherited = twin != previous.vertices.end() && graph.rate == previous.rate &&
                       identity_of(*twin) == identity_of(vertex);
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
