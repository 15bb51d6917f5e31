// What a node's fault means for a session, and how the session recovers from one.

#include <algorithm>
#include <ranges>

#include "framework/runtime/pipeline.hpp"
#include "framework/runtime/session.hpp"

namespace foreflow {

/// Decides what a fault means for the rest of the run.
void Session::judge(const Fault& fault) {
  if (!fault.cause) {
    if (open_ended_ || !has_other_results()) deserted_ = environment_.stopping = true;
    return;
  }
  const bool spares_the_rest = environment_.irreplaceable || options_.carry_on;
  if (spares_the_rest && fault.node && !fault.node->faces_outward()) return;
  if (!environment_.irreplaceable) return abort();
  environment_.stopping = true;
}

std::vector<std::string> Session::failures() const {
  std::vector<std::string> messages;
  for (const Fault& fault : faults_.list()) {
    if (fault.cause && !fault.excused) messages.push_back(fault.message);
  }
  return messages;
}

/// Whether the run makes anything besides what the readers that have left were to get.
bool Session::has_other_results() const {
  const std::vector<Fault> faults = faults_.list();
  const auto is_open_outlet = [&](const Vertex& vertex) {
    return vertex.node->role() == Role::sink && vertex.node->faces_outward() &&
           !std::ranges::contains(faults, vertex.node.get(), &Fault::node);
  };
  return std::ranges::any_of(graph_->vertices, is_open_outlet) ||
         std::ranges::contains(load_.files, Path::Use::write, &FileUse::use);
}

std::vector<Node*> Session::failed_nodes(Role role) const {
  std::vector<Node*> failed;
  for (const Fault& fault : faults_.list()) {
    for (const Unit& unit : graph_->units) {
      const auto node_of = [this](std::size_t v) { return graph_->vertices[v].node.get(); };
      if (!std::ranges::contains(unit.vertices, fault.node, node_of)) continue;
      for (Node* node : unit.vertices | std::views::transform(node_of)) {
        if (node->role() == role) failed.push_back(node);
      }
    }
  }
  return failed;
}

void Session::steer(const std::vector<LiveParameter>& parameters, const Value& value) {
  steering_.set(parameters, *graph_, value);
  faults_.excuse(steering_.reach(*graph_));
  revive();
}

void Session::mend() {
  pipeline_->drain();
  for (const Fault& fault : faults_.list()) {
    if (!fault.excused) continue;
    steering_.undo(*graph_, *fault.node);
    retired_.warnings.push_back(
        fmt::format("{}; what had been set by hand was taken back, and the run went on after a gap",
                    fault.message));
  }
  faults_.forget(&Fault::excused);
  faults_.excuse(steering_.reach(*graph_));
  faults_seen_ = faults_.revision();
}

void Session::revive() {
  for (const Role role : {Role::filter, Role::sink}) {
    for (Node* node : failed_nodes(role)) node->reset();
  }
  faults_.forget([this](const Fault& fault) {
    if (!fault.node || fault.node->faces_outward()) return false;
    past_faults_.emplace_back(fault).node = nullptr;
    return true;
  });
}

}  // namespace foreflow
