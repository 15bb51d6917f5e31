#pragma once

#include "framework/graph/graph.hpp"

namespace foreflow {

/// Sets of vertices that are the same node in different channels' copies of a subgraph, and that
/// can share vectors. The graph must have its widths and units.
std::vector<std::vector<std::size_t>> find_gangs(const Graph& graph);

}  // namespace foreflow
