#include "framework/runtime/damage.hpp"

#include <algorithm>
#include <ranges>

namespace foreflow {
namespace {

/// A sink is of use while each of its ports is sound, or lists some result that is. `sound` says
/// until when that holds for each vertex.
std::size_t useful_until(const Graph& graph, std::size_t sink,
                         const std::vector<std::size_t>& sound) {
  std::size_t until = Damage::never;
  for (const std::vector<Wire>& port : graph.vertices[sink].wires) {
    std::size_t all = Damage::never;
    std::size_t some = 0;
    for (const Wire& wire : graph.visible(port)) {
      all = std::min(all, sound[wire.vertex]);
      if (graph.vertices[wire.vertex].node->role() == Role::source) continue;
      some = std::max(some, sound[wire.vertex]);
    }
    until = std::min(until, std::max(all, some));
  }
  return until;
}

std::size_t inputs_sound_until(const Graph& graph, const Unit& unit,
                               const std::vector<std::size_t>& sound) {
  std::size_t until = Damage::never;
  for (const std::size_t v : unit.vertices) {
    for (const Wire& wire : std::views::join(graph.vertices[v].wires))
      until = std::min(until, sound[wire.vertex]);
  }
  return until;
}

}  // namespace

void Damage::assess() {
  revision_ = faults_.revision();
  std::map<const Node*, std::size_t> failures;
  const std::vector<Fault> faults = faults_.list();
  for (const Fault& fault : faults) failures.try_emplace(fault.node, fault.frame);

  halts_.assign(failures.empty() ? 0 : graph_.units.size(), never);
  std::vector<std::size_t> sound(graph_.vertices.size(), never);
  std::optional<std::size_t> end;
  for (std::size_t u = 0; u < halts_.size(); ++u) {
    const Unit& unit = graph_.units[u];
    const std::size_t first = unit.vertices.front();
    const Node& node = *graph_.vertices[first].node;
    if (node.role() == Role::source) continue;  // One that fails has ended, like any other.
    std::size_t own = never;
    for (const std::size_t v : unit.vertices) {
      const auto failure = failures.find(graph_.vertices[v].node.get());
      if (failure != failures.end()) own = std::min(own, failure->second);
    }
    const std::size_t inherited = inputs_sound_until(graph_, unit, sound);
    const bool takes_missing = unit.schedule.empty() &&
                               (node.role() == Role::sink || graph_.vertices[first].is_internal());
    halts_[u] = takes_missing ? own : std::min(own, inherited);
    for (const std::size_t v : unit.vertices) {
      sound[v] = std::min(own, inherited);
      const Node& member = *graph_.vertices[v].node;
      if (member.role() != Role::sink) continue;
      // Whether the loss of an outlet ends the run is not decided here.
      const std::size_t halt = member.faces_outward() ? never : halts_[u];
      end = std::max(end.value_or(0), std::min(halt, useful_until(graph_, v, sound)));
    }
  }
  end_ =
      std::ranges::any_of(faults, &Fault::excused) ? never : end.value_or(std::ranges::min(sound));
}

}  // namespace foreflow
