#pragma once

#include "framework/runtime/control.hpp"

namespace foreflow::web {

/// Sets some parameters to one value.
using Setter = std::function<void(const std::vector<LiveParameter>&, const Value&)>;

/// Carries out a page's request on a graph at rest, and refuses anything else. N is the name of a
/// node or a subgraph.
///
///     {"node": N, "parameter": P, "value": V}
///     {"node": N, "freeze": true or false}
///     {"node": N, "reset": true}
///     {"node": N, "reset": "scores"}
void apply_control_message(const std::string& message, const Graph& graph, const Setter& set);

}  // namespace foreflow::web
