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
