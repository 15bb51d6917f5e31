#pragma once

#include "framework/graph/graph.hpp"

namespace foreflow {

/// A connection as the user wrote it, without the engine's joins and picks.
struct Edge {
  Wire from;
  std::size_t to;
  const Input* input;
};

std::vector<Edge> visible_edges(const Graph& graph);

/// Graphviz text, with the vertices of each thread in a box. `threads[v]` describes where v runs.
std::string draw(const Graph& graph, const std::vector<std::string>& threads);

}  // namespace foreflow
