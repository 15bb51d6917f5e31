#include "framework/runtime/steering.hpp"

#include <algorithm>

#include "framework/base/text.hpp"

namespace foreflow {
namespace {

void assign(const LiveParameter& parameter, const Value& value) {
  parameter.setting->assign(value);
  parameter.owner->retune();
}

LiveParameter parameter_of(const Graph& graph, const Steering::Key& key) {
  return live_parameters(graph, key.first, key.second).front();
}

}  // namespace

void Steering::set(const std::vector<LiveParameter>& parameters, const Graph& graph,
                   const Value& value) {
  std::vector<std::string> before;
  try {
    for (const LiveParameter& parameter : parameters) {
      before.push_back(parameter.setting->canonical());
      if (before.back().empty())
        refuse({}, "{} is not in use here", quote(parameter.setting->name()));
      assign(parameter, value);
    }
  } catch (const Refusal&) {
    for (std::size_t i = 0; i < before.size() && !before[i].empty(); ++i)
      assign(parameters[i], before[i]);
    throw;
  }
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Key key(parameters[i].owner->context.name, parameters[i].setting->name());
    Change& change = changes_.try_emplace(key, Change{graph.vertex(key.first).type, before[i], ""})
                         .first->second;
    change.value = parameters[i].setting->canonical();
    remarks_.erase(key);
  }
}

void Steering::carry_over(const Graph& graph) {
  for (const auto& [key, change] : std::exchange(changes_, {})) {
    const auto vertex = std::ranges::find(graph.vertices, key.first, &Vertex::name);
    if (vertex == graph.vertices.end() || vertex->type != change.type) continue;
    const LiveParameter parameter = parameter_of(graph, key);
    // A source is taken over as it stands, with the value that was set.
    const std::string written = parameter.setting->canonical();
    if (written == change.original || (vertex->inherited && vertex->node->role() == Role::source)) {
      assign(parameter, change.value);
      changes_[key] = change;
    } else if (written != change.value) {
      remarks_[key] = fmt::format("the graph's file has replaced {} by {}", change.value, written);
    }
  }
}

void Steering::undo(const Graph& graph, const Node& failed) {
  for (const auto& [key, change] : std::exchange(changes_, {})) {
    const LiveParameter parameter = parameter_of(graph, key);
    const std::set<const Node*> reached = downstream_of(graph, {parameter.owner});
    if (!reached.contains(&failed)) {
      changes_[key] = change;
      continue;
    }
    assign(parameter, change.original);
    for (const Vertex& vertex : graph.vertices) {
      if (reached.contains(vertex.node.get())) vertex.node->reset();
    }
    if (change.value == change.original) continue;
    remarks_[key] = fmt::format("at {}, {} failed; it is back at {}, and has started afresh",
                                change.value, quote(failed.context.name), change.original);
  }
}

std::set<const Node*> Steering::reach(const Graph& graph) const {
  std::set<std::string> names;
  for (const auto& change : changes_) names.insert(change.first.first);
  std::set<const Node*> changed;
  for (const Vertex& vertex : graph.vertices) {
    if (!vertex.is_internal() && names.contains(vertex.name())) changed.insert(vertex.node.get());
  }
  return downstream_of(graph, changed);
}

}  // namespace foreflow
