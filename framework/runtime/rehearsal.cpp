#include "framework/runtime/rehearsal.hpp"

#include <algorithm>
#include <ranges>

namespace foreflow {
namespace {

std::vector<bool> feeders_of(const Graph& graph, const Node& sink) {
  std::vector<bool> feeds(graph.vertices.size());
  for (const Unit& unit : std::views::reverse(graph.units)) {
    const auto needed = [&](std::size_t v) {
      return feeds[v] || graph.vertices[v].node.get() == &sink;
    };
    if (std::ranges::none_of(unit.vertices, needed)) continue;
    for (const std::size_t v : unit.vertices) {
      feeds[v] = true;
      for (const Wire& wire : std::views::join(graph.vertices[v].wires)) feeds[wire.vertex] = true;
    }
  }
  return feeds;
}

}  // namespace

Rehearsal::Rehearsal(const Graph& graph, const Node& sink, Faults& faults, Intake& intake)
    : graph_(graph),
      faults_(faults),
      intake_(intake),
      before_(Snapshot::of(graph)),
      clock_(intake.clock()) {
  const std::vector<bool> feeds = feeders_of(graph, sink);
  for (std::size_t v = 0; v < feeds.size(); ++v) {
    Node* node = graph.vertices[v].node.get();
    if (!feeds[v]) faults.add({.node = node});  // It halts, with no cause.
    for (Parameter* parameter : node->declared.parameters) {
      if (parameter->rules().meaning.kind == Meaning::Kind::freeze &&
          parameter->canonical() == "false") {
        thawed_.push_back({node, parameter});
      }
    }
  }
  freeze(true);
}

// NOLINTNEXTLINE(bugprone-exception-escape): the state came from this very graph
Rehearsal::~Rehearsal() {
  freeze(false);
  faults_.forget([](const Fault& fault) { return !fault.cause; });
  intake_.rewind(clock_);
  before_.apply_to(graph_);
}

void Rehearsal::freeze(bool frozen) {
  for (const auto& [owner, setting] : thawed_) {
    setting->assign_number(frozen ? 1 : 0);
    owner->retune();
  }
}

}  // namespace foreflow
