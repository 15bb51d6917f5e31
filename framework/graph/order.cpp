#include "framework/graph/order.hpp"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>

#include "framework/base/text.hpp"

namespace foreflow {
namespace {

/// An edge leads from what needs a result to what makes it.
using Needs = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS>;

struct Component {
  std::vector<std::size_t> members;
  bool cyclic = false;
};

/// Strongly connected components, each after those that it needs.
std::vector<Component> components_of(const Needs& needs) {
  std::vector<std::size_t> number(boost::num_vertices(needs));
  std::vector<Component> components(boost::strong_components(needs, number.data()));
  for (std::size_t v = 0; v < number.size(); ++v) {
    Component& component = components[number[v]];
    component.cyclic = !component.members.empty() || boost::edge(v, v, needs).second;
    component.members.push_back(v);
  }
  return components;
}

std::size_t index_of(std::size_t vertex, Phase phase) {
  return (2 * vertex) + (phase == Phase::second ? 1 : 0);
}

Unit::Action action_at(std::size_t index) {
  return {index / 2, index % 2 == 0 ? Phase::first : Phase::second};
}

[[noreturn]] void refuse_loop(const Graph& graph, const Component& loop) {
  std::vector<std::string> names;
  const Vertex* first = nullptr;
  for (const std::size_t index : loop.members) {
    const Vertex& vertex = graph.vertices[action_at(index).vertex];
    if (!first) first = &vertex;
    if (!vertex.is_internal()) names.push_back(quote(vertex.name()));
  }
  names.erase(std::ranges::unique(names).begin(), names.end());
  refuse(first ? first->where() : Location{},
         "the loop through {} has no delay, so each frame would need itself; put a 'delay' in it",
         list_of(names));
}

}  // namespace

std::vector<Unit> order_units(const Graph& graph,
                              const std::vector<std::vector<std::size_t>>& gangs) {
  const std::size_t count = graph.vertices.size();
  Needs vertices(count);
  Needs phases(2 * count);
  for (std::size_t v = 0; v < count; ++v) {
    const Vertex& vertex = graph.vertices[v];
    boost::add_edge(index_of(v, Phase::second), index_of(v, Phase::first), phases);
    for (std::size_t i = 0; i < vertex.wires.size(); ++i) {
      const Phase phase = vertex.node->declared.inputs[i]->options.phase;
      for (const Wire& wire : vertex.wires[i]) {
        boost::add_edge(v, wire.vertex, vertices);
        boost::add_edge(index_of(v, phase), index_of(wire.vertex, graph.output(wire).options.phase),
                        phases);
      }
    }
  }

  // A ring of needs makes one component of a gang.
  std::vector<bool> in_gang(count);
  for (const std::vector<std::size_t>& gang : gangs) {
    for (std::size_t i = 0; i < gang.size(); ++i) {
      boost::add_edge(gang[i], gang[(i + 1) % gang.size()], vertices);
      in_gang[gang[i]] = true;
    }
  }

  const std::vector<Component> groups = components_of(vertices);
  std::vector<Unit> units;
  std::vector<std::size_t> unit_of(count);
  for (const Component& group : groups) {
    for (const std::size_t v : group.members) unit_of[v] = units.size();
    units.push_back({group.members, {}});
  }
  for (const Component& step : components_of(phases)) {
    if (step.cyclic) refuse_loop(graph, step);
    const Unit::Action action = action_at(step.members.front());
    if (groups[unit_of[action.vertex]].cyclic && !in_gang[action.vertex]) {
      units[unit_of[action.vertex]].schedule.push_back(action);
    }
  }
  std::ranges::stable_partition(units, [&](const Unit& unit) {
    return graph.vertices[unit.vertices.front()].node->role() == Role::source;
  });
  return units;
}

}  // namespace foreflow
