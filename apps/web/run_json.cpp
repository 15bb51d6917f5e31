#include "apps/web/run_json.hpp"

#include <fmt/ranges.h>

#include "apps/web/graph_json.hpp"
#include "framework/base/text.hpp"

namespace foreflow::web {
namespace {

/// The files that the sources read, or else what they are.
std::string title_of(const Graph& graph) {
  std::vector<std::string> files;
  for (const Source* source : graph.sources()) {
    const auto& parameters = source->declared.parameters;
    const auto path = std::ranges::find(parameters, "path", &Parameter::kind);
    if (path == parameters.end()) continue;
    std::string file = (*path)->canonical();
    if (file == "-") file = "standard input";
    // It was named from within a graph's folder, and the sources' lines have it in full.
    if (file.contains("/../")) file = std::filesystem::path(file).filename();
    if (!std::ranges::contains(files, file)) files.push_back(file);
  }
  if (files.empty()) return graph.is_irreplaceable() ? "Live input" : "Generated signal";
  return fmt::to_string(fmt::join(files, ", "));
}

Json readings_of(const Summary& summary) {
  Json readings = Json::array();
  for (const Summary::Entry& node : summary.nodes) {
    if (node.report.figures.empty() && node.report.gauges.empty()) continue;
    Json numbers = to_json(node.report.figures);
    numbers.update(to_json(node.report.gauges));
    readings.push_back({{"node", node.name}, {"figures", std::move(numbers)}});
  }
  return readings;
}

std::vector<std::string> changes_of(const Steering& steering) {
  std::map<std::string, std::vector<std::string>> nodes;  // by what was done to them
  for (const auto& [key, change] : steering.changes()) {
    if (change.value != change.original)
      nodes[fmt::format("{} {}, not {}", key.second, change.value, change.original)].push_back(
          key.first);
  }
  std::vector<std::string> changes;
  changes.reserve(nodes.size());
  for (const auto& [change, names] : nodes) changes.push_back(list_of(names) + ": " + change);
  return changes;
}

std::string name_of(const jobs::Series& series, std::size_t c) {
  if (c < series.columns.size() && !series.columns[c].empty()) return series.columns[c];
  return series.channels == 1 ? "input" : fmt::format("input[{}]", c + 1);
}

}  // namespace

Json run_json(const Shown& shown, Extent extent, std::size_t bytes, bool needs_graph) {
  constexpr std::size_t bytes_a_node = 450;
  constexpr std::size_t most_nodes = 3000;
  Session& session = *shown.session;
  const Graph& graph = session.graph();
  const Summary summary = session.summary(Report::Detail::traces);
  Json scores = scores_json(graph, summary, shown.labels);
  Json run{{"title", title_of(graph)},
           {"frames", summary.frames},
           {"dropped_frames", summary.dropped_frames},
           {"rate", summary.rate},
           {"seconds", summary.seconds},
           {"load", summary.load()},
           {"sources", source_lines(graph)},
           {"changes", changes_of(session.steering())},
           {"warnings", summary.warnings},
           {"errors", summary.errors},
           {"readings", Json::array()}};
  for (Json& reading : readings_of(summary)) {
    const auto is_its = [&](const Json& score) { return score["node"] == reading["node"]; };
    if (std::ranges::none_of(scores, is_its)) run["readings"].push_back(std::move(reading));
  }
  run["scores"] = std::move(scores);

  const std::size_t graph_bytes = summary.nodes.size() * bytes_a_node;
  if (summary.nodes.size() <= most_nodes && (needs_graph || graph_bytes < bytes / 4)) {
    const std::size_t weight_bytes = std::min<std::size_t>(bytes / 8, 300'000);
    run["graph"] = graph_json(session, summary, weight_bytes, [&](const std::string& node) {
      return extent == Extent::recent && shown.recorder->is_probed(node);
    });
    bytes -= std::min(graph_bytes, bytes / 4) + weight_bytes;
  }
  run.update(shown.recorder->json(extent, bytes));
  return run;
}

Json run_json(const std::string& input, const jobs::Series& series, const jobs::TimeAxis& time,
              const jobs::Backtest& backtest, std::size_t bytes) {
  Json run{
      {"title", input == "-" ? "standard input" : input},
      {"frames", series.frames()},
      {"rate", series.rate},
      {"warnings", series.warnings},
      {"level", backtest.level},
      {"remark",
       fmt::format("Each predictor made {} forecasts of {} frames. MASE goes by a period of {}.",
                   backtest.origins, backtest.ahead, backtest.period)},
      {"scores", scores_json(backtest.results, "mae")}};
  std::vector<Exhibit> exhibits;
  for (Json& score : run["scores"]) {
    score["node"] = std::to_string(exhibits.size());
    exhibits.push_back({{{"kind", "backtest"},
                         {"node", score["node"]},
                         {"width", series.channels},
                         {"ahead", backtest.ahead}}});
  }

  const std::size_t tracks = 1 + (3 * exhibits.size());
  const std::size_t channels =
      std::min({series.channels, std::size_t{16}, bytes / Track::least_bytes / tracks});
  const auto track_of = [&](const std::string& name, std::span<const double> samples,
                            std::size_t first, bool exact) {
    auto track = std::make_shared<Track>(name, Track::Kind{exact});
    track->allow(bytes / channels);
    track->add(first, samples);
    return track;
  };
  for (std::size_t c = 0; c < channels; ++c) {
    const auto signal = track_of(name_of(series, c), series.channel(c), 0, true);
    for (std::size_t p = 0; p < exhibits.size(); ++p) {
      const table::Forecast& farthest = backtest.farthest[c][p];
      const std::size_t first = backtest.first_origin + backtest.ahead;
      exhibits[p].channels.push_back(
          {{{"signal", signal},
            {"centre", track_of("centre", farthest.prediction, first, false)},
            {"lower", track_of("lower", farthest.lower, first, false)},
            {"upper", track_of("upper", farthest.upper, first, false)}}});
    }
  }
  run.update(plots_json(exhibits, time, Extent::whole, bytes));
  return run;
}

}  // namespace foreflow::web
