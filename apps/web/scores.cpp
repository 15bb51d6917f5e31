#include "apps/web/scores.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "apps/web/packed.hpp"

namespace foreflow::web {
namespace {

/// What a view says of a score.
struct Scoring {
  std::string figure;
  const Input* result;
  std::vector<const Input*> givens;
};

std::optional<Scoring> scoring_of(const views::View& view) {
  if (const auto* v = std::get_if<views::Estimate>(&view))
    return Scoring{v->score->figure(), v->estimate, {v->signal}};
  if (const auto* v = std::get_if<views::Cancelling>(&view))
    return Scoring{v->score->figure(), v->after, {v->before, v->reference}};
  if (const auto* v = std::get_if<views::Backtest>(&view))
    return Scoring{"mae", v->centre, {v->series}};
  return std::nullopt;
}

std::string outermost(const std::string& name) {
  return name.substr(0, name.find_first_of("/["));
}

std::vector<Wire> wires_into(const Vertex& vertex, const Input* port) {
  const std::vector<Input*>& ports = vertex.node->declared.inputs;
  const auto found = std::ranges::find(ports, port);
  return found == ports.end() ? std::vector<Wire>() : vertex.wires[found - ports.begin()];
}

/// Adds the vertices that feed `wires` to those `seen`, and returns the names of the new ones.
std::set<std::string> walk_back(const Graph& graph, std::vector<Wire> wires,
                                std::set<std::size_t>& seen) {
  std::set<std::string> names;
  while (!wires.empty()) {
    const std::size_t v = wires.back().vertex;
    wires.pop_back();
    if (!seen.insert(v).second) continue;
    if (!graph.vertices[v].is_internal()) names.insert(graph.vertices[v].name());
    wires.append_range(std::views::join(graph.vertices[v].wires));
  }
  return names;
}

/// The nodes that it took to get from the givens to the result, and the rest of their subgraphs.
std::set<std::string> makers_of(const Graph& graph, const Vertex& score, const Scoring& scoring) {
  std::set<std::size_t> seen;
  for (const Input* port : scoring.givens) walk_back(graph, wires_into(score, port), seen);
  std::set<std::string> makers = walk_back(graph, wires_into(score, scoring.result), seen);
  std::set<std::string> subgraphs;
  std::ranges::transform(makers, std::inserter(subgraphs, subgraphs.end()), outermost);
  subgraphs.erase(outermost(score.name()));
  for (std::size_t v = 0; v < graph.vertices.size(); ++v) {
    const std::string& name = graph.vertices[v].name();
    if (!seen.contains(v) && subgraphs.contains(outermost(name))) makers.insert(name);
  }
  return makers;
}

/// What to call the row of the node `score`, so that it names the node that is `scored`.
std::string label_of(const std::string& score, const std::string& scored, const Labels& labels) {
  if (labels.contains(scored)) return labels.at(scored);
  if (score == scored + " score") return scored;
  return score.contains(scored) ? score : fmt::format("{} ({})", score, scored);
}

}  // namespace

Json score_json(const jobs::Result& result, const std::string& figure) {
  Json row{{"label", result.label}, {"figure", figure}, {"figures", to_json(result.score.figures)}};
  if (result.nanoseconds > 0) row["nanoseconds"] = result.nanoseconds;
  if (!result.error.empty()) row["error"] = result.error;
  for (const auto& [name, trace] : result.score.traces) row["traces"][name] = packed(trace);
  return row;
}

Json scores_json(const std::vector<jobs::Result>& results, const std::string& figure) {
  Json rows = Json::array();
  for (const jobs::Result& result : results) rows.push_back(score_json(result, figure));
  return rows;
}

Json scores_json(const Graph& graph, const Summary& summary, const Labels& labels) {
  Json rows = Json::array();
  for (const Vertex& vertex : graph.vertices) {
    const std::optional<Scoring> scoring = scoring_of(vertex.node->view());
    if (!scoring) continue;
    const std::string& name = vertex.name();
    const std::string scored = outermost(
        graph.vertices[graph.visible(wires_into(vertex, scoring->result)).front().vertex].name());
    jobs::Result result{label_of(name, scored, labels)};

    const std::set<std::string> makers = makers_of(graph, vertex, *scoring);
    std::vector<std::string> learners;
    for (const Summary::Entry& entry : summary.nodes) {
      if (entry.name == name) result.score = entry.report;
      const bool makes = makers.contains(entry.name);
      if ((makes || entry.name == name) && result.error.empty()) result.error = entry.error;
      if (!makes) continue;
      result.nanoseconds += 1e9 * entry.seconds / static_cast<double>(summary.timed_frames);
      if (entry.report.traces.contains("weights")) learners.push_back(entry.name);
    }
    Json& row = rows.emplace_back(score_json(result, scoring->figure));
    row.update({{"node", name}, {"scores", scored}});
    if (learners.size() == 1) row["learner"] = learners.front();
  }
  return rows;
}

}  // namespace foreflow::web
