#include "apps/jobs/sweep.hpp"

#include <algorithm>
#include <boost/algorithm/string/split.hpp>

#include "framework/base/text.hpp"
#include "framework/io/table/cells.hpp"

namespace foreflow::jobs {
namespace {

constexpr double most_trials = 200'000;

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  return boost::split(parts, text, [separator](char c) { return c == separator; });
}

std::string label_of(const Trial& trial) {
  std::string label;
  for (const auto& [name, value] : trial.settings) {
    label += fmt::format("{}{}={}", label.empty() ? "" : " ", name, value);
  }
  return label.empty() ? trial.result.label : label;
}

}  // namespace

Axis parse_axis(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || equals == 0 || equals + 1 == text.size()) {
    refuse({"--grid"}, "{} is no axis; write NAME=A,B,C or NAME=FIRST:LAST:STEP", quote(text));
  }
  Axis axis{text.substr(0, equals), split(text.substr(equals + 1), ',')};
  const std::vector<std::string> range = split(text.substr(equals + 1), ':');
  if (range.size() != 3) return axis;
  const double first = parse_number(range[0]).value_or(missing);
  const double step = parse_number(range[2]).value_or(missing);
  const double steps =
      std::floor(((parse_number(range[1]).value_or(missing) - first) / step) + 1e-9);
  if (is_missing(steps) || steps < 0 || steps > most_trials) {
    refuse({"--grid"}, "{} is no range of at most {} values; write FIRST:LAST:STEP, such as 4:32:4",
           quote(text), most_trials);
  }
  axis.second.clear();
  for (int i = 0; i <= static_cast<int>(steps); ++i) {
    axis.second.push_back(fmt::format("{:.12g}", first + (i * step)));
  }
  return axis;
}

std::vector<Trial> sweep_trials(const std::vector<std::string>& files,
                                const std::vector<Axis>& grid, const std::string& skip) {
  auto count = static_cast<double>(files.size());
  for (const Axis& axis : grid) {
    count *= static_cast<double>(axis.second.size());
    if (axis.second.empty() || std::ranges::count(grid, axis.first, &Axis::first) > 1) {
      refuse({}, "the grid must list {} once, with at least one value", quote(axis.first));
    }
  }
  if (count > most_trials) {
    refuse({}, "the sweep has {} runs, and the limit is {}; thin the grid", count, most_trials);
  }
  std::vector<Trial> trials;
  trials.reserve(static_cast<std::size_t>(count));
  for (const std::string& file : files) trials.push_back({file, {}, skip});
  for (const auto& [name, values] : grid) {
    for (const Trial& trial : std::exchange(trials, {})) {
      for (const std::string& value : values) {
        trials.emplace_back(trial).settings.emplace_back(name, value);
      }
    }
  }
  return trials;
}

std::vector<GridPoint> ranked_points(const std::vector<Trial>& trials, std::size_t files) {
  const std::size_t count = trials.size() / files;
  std::vector<std::span<const Trial>> usable;
  for (std::size_t f = 0; f < files; ++f) {
    const auto on_file = std::span(trials).subspan(f * count, count);
    if (std::ranges::contains(on_file, "", &Trial::error)) usable.push_back(on_file);
  }
  std::vector<GridPoint> points;
  for (std::size_t p = 0; p < count; ++p) {
    std::vector<std::vector<Result>> results;
    std::string error;
    for (const std::span<const Trial> on_file : usable) {
      if (error.empty()) error = on_file[p].error;
      results.push_back({on_file[p].result});
    }
    const Trial& first = usable.front()[p];
    Result mean =
        error.empty() ? mean_results(results).front() : Result{.label = "", .error = error};
    mean.label = label_of(first);
    points.push_back({first.settings, std::move(mean), first.file});
  }
  std::ranges::stable_sort(points, ranks_above, &GridPoint::mean);
  std::ranges::stable_partition(points,
                                [](const GridPoint& point) { return point.mean.error.empty(); });
  return points;
}

const std::vector<std::string>& sweep_figures() {
  static const std::vector<std::string> names{"gain_db", "segmental_gain_db", "mse", "scored",
                                              "missing"};
  return names;
}

std::string sweep_csv(const std::vector<Axis>& grid, const std::vector<Trial>& trials) {
  std::string csv = "file,";
  for (const Axis& axis : grid) csv += table::text_cell(axis.first) + ',';
  for (const std::string& name : sweep_figures()) csv += name + ',';
  csv += "error,warning\n";
  for (const Trial& trial : trials) {
    if (!trial.done) continue;
    csv += table::text_cell(trial.file) + ',';
    for (const Assignment& setting : trial.settings) csv += table::text_cell(setting.second) + ',';
    for (const std::string& name : sweep_figures()) {
      const auto figure = trial.result.score.figures.find(name);
      const bool defined =
          figure != trial.result.score.figures.end() && std::isfinite(figure->second);
      csv += defined ? fmt::format("{},", figure->second) : ",";
    }
    csv += table::text_cell(trial.error) + ',' + table::text_cell(trial.warning) + '\n';
  }
  return csv;
}

}  // namespace foreflow::jobs
