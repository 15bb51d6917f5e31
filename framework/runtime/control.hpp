#pragma once

#include "framework/graph/graph.hpp"

namespace foreflow {

// Changes to a graph whose nodes are at rest. A node's name may also be that of a subgraph, which
// stands for every node in it; the empty name stands for the whole graph.

struct LiveParameter {
  Node* owner;
  Parameter* setting;
};

/// The live parameter of this name on each of those nodes that has it. Refuses if none has.
std::vector<LiveParameter> live_parameters(const Graph& graph, std::string_view node,
                                           std::string_view parameter, const Location& where = {});

/// Sets them all.
void set_parameter(const Graph& graph, std::string_view node, std::string_view parameter,
                   const Value& value);

/// Makes filters and scores forget everything.
void reset(const Graph& graph, std::string_view node);

/// Marks as `inherited` each vertex whose namesake in `previous` has the same identity, and would
/// not be misled by a change of wiring.
void mark_unchanged(Graph& graph, const Graph& previous);

/// Replaces each of those by its namesake, which takes on the new live parameters.
void inherit(Graph& graph, const Graph& previous);

}  // namespace foreflow
