#pragma once

#include <set>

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

/// The flags that stop those nodes from learning. Refuses if they have none.
std::vector<LiveParameter> freeze_flags(const Graph& graph, std::string_view node);

/// Sets each of the `live_parameters`.
void set_parameter(const Graph& graph, std::string_view node, std::string_view parameter,
                   const Value& value);

/// Makes filters and scores forget everything.
void reset(const Graph& graph, std::string_view node);
/// The same for scores alone.
void reset_scores(const Graph& graph, std::string_view node);

/// `nodes`, and all that depend on them.
std::set<const Node*> downstream_of(const Graph& graph, std::set<const Node*> nodes);

/// Marks as `inherited` each vertex whose namesake in `previous` has the same identity, and would
/// not be misled by a change of wiring or, if it is a score, of what it scores.
void mark_unchanged(Graph& graph, const Graph& previous);

/// Replaces each of those by its namesake, which takes on the new live parameters.
void inherit(Graph& graph, const Graph& previous);

}  // namespace foreflow
