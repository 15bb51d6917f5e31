#pragma once

#include "apps/jobs/contest.hpp"
#include "framework/runtime/json.hpp"

namespace foreflow::web {

/// What to call some of a graph's nodes, by their names.
using Labels = std::map<std::string, std::string>;

/// A row of a page's table of scores, which is ranked by `figure`.
Json score_json(const jobs::Result& result, const std::string& figure);
Json scores_json(const std::vector<jobs::Result>& results, const std::string& figure);

/// A row for each node whose view has a score. Its cost and any failure are those of what it
/// scores.
Json scores_json(const Graph& graph, const Summary& summary, const Labels& labels);

}  // namespace foreflow::web
