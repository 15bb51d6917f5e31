#pragma once

#include "framework/runtime/json.hpp"
#include "framework/runtime/session.hpp"

namespace foreflow::web {

/// What a page needs to draw a session's graph and to inspect its nodes, given its `summary` with
/// traces. Weights take at most `weight_bytes`, besides those of the nodes that are `inspected`.
Json graph_json(const Session& session, const Summary& summary, std::size_t weight_bytes,
                const std::function<bool(const std::string&)>& inspected);

/// A line for each source: its name, its type and the settings that it was given.
std::vector<std::string> source_lines(const Graph& graph);

}  // namespace foreflow::web
