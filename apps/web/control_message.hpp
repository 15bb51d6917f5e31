#pragma once

#include "framework/graph/graph.hpp"

namespace foreflow::web {

/// Carries out `{"node": N, "parameter": P, "value": V}` or `{"node": N, "reset": true}` on a graph
/// at rest. Refuses anything else.
void apply_control_message(const std::string& message, const Graph& graph);

}  // namespace foreflow::web
