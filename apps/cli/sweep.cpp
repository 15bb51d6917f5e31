#include "apps/jobs/sweep.hpp"

#include <algorithm>
#include <set>

#include "apps/cli/command.hpp"
#include "apps/cli/ending.hpp"
#include "apps/cli/files.hpp"
#include "apps/cli/printing.hpp"
#include "apps/cli/terminal.hpp"
#include "apps/web/report.hpp"
#include "framework/graph/files.hpp"

namespace foreflow::cli {
namespace {

using jobs::Trial;

std::string label_of(const Trial& trial) {
  std::string label;
  for (const auto& [name, value] : trial.settings) {
    label += fmt::format("{}{}={}", label.empty() ? "" : " ", name, value);
  }
  return label.empty() ? trial.result.label : label;
}

/// The mean of each point of the grid, and plots of the best few on the first file.
std::string report_of(jobs::Bench bench, const std::vector<Trial>& trials, std::size_t files) {
  constexpr std::size_t plotted = 6;
  const std::size_t points = trials.size() / files;
  web::Section means{fmt::format("{}: mean of each setting over the files that it ran on",
                                 bench.predictor.label())};
  for (std::size_t point = 0; point < points; ++point) {
    std::vector<std::vector<jobs::Result>> results;
    for (std::size_t t = point; t < trials.size(); t += points) {
      if (trials[t].done && trials[t].error.empty()) results.push_back({trials[t].result});
    }
    if (!results.empty()) {
      means.results.emplace_back(jobs::mean_results(results).front()).label =
          label_of(trials[point]);
    }
  }

  std::vector<Trial> best;
  for (const Trial& trial : trials) {
    const bool usable =
        trial.done && trial.error.empty() && !is_missing(trial.result.score.figures.at("gain_db"));
    if (usable && (best.empty() || best.front().file == trial.file)) {
      best.emplace_back(trial).done = false;
    }
  }
  std::ranges::sort(best, jobs::ranks_above, &Trial::result);
  best.resize(std::min(best.size(), plotted));
  bench.observed = true;
  bench.on_done = nullptr;
  bench.run(best);
  web::Section plots{best.empty() ? "" : "The best settings on " + best.front().file};
  for (const Trial& trial : best) {
    if (trial.done) plots.results.emplace_back(trial.result).label = label_of(trial);
  }
  return web::report_page("Sweep", {means, plots});
}

void sweep(const Arguments& arguments) {
  check_files(all_files(arguments));
  std::vector<jobs::Axis> grid;
  std::ranges::transform(arguments.ranges, std::back_inserter(grid), jobs::parse_axis);
  std::vector<Trial> trials = jobs::sweep_trials(arguments.inputs, grid, arguments.unscored());

  std::ranges::for_each(arguments.inputs, jobs::require_stored);
  jobs::Bench bench{jobs::Predictor(arguments.graph), arguments.input, arguments.run.threads};

  std::size_t done = 0;
  std::size_t failed = 0;
  {
    StatusLines status;
    bench.on_done = [&](const Trial& trial) {
      failed += trial.error.empty() ? 0 : 1;
      status.show_progress(static_cast<double>(++done) / static_cast<double>(trials.size()));
    };
    bench.run(trials);
  }
  if (failed == trials.size()) refuse({}, "{}", trials.front().error);
  Ending& ending = Ending::get();
  ending.write(arguments.output, jobs::sweep_csv(grid, trials));
  if (!arguments.report.empty()) {
    ending.write(arguments.report, report_of(bench, trials, arguments.inputs.size()));
  }
  ending.commit();
  if (failed > 0) {
    warn({fmt::format("{} of {} runs failed; the 'error' column says why", failed, done)});
  }
  std::set<std::string> warnings;
  for (const Trial& trial : trials) warnings.insert(trial.warning);
  warnings.erase("");
  warn({warnings.begin(), warnings.end()});
}

const Command sweep_command{
    "sweep",
    Section::search,
    sweep,
    "Score a grid of settings on many files, on all cores",
    "foreflow sweep rls *.wav --grid order=8:32:8 --grid forgetting=0.99,0.995 -o sweep.csv",
    [](Options& o, Arguments& a) {
      o.search();
      o.add("--grid", a.ranges, "NAME=VALUES", "An axis: A,B,C or FIRST:LAST:STEP");
      o.add("-o,--output", a.output, "FILE", "The table [standard output]");
      o.skip();
      o.report();
    }};

}  // namespace
}  // namespace foreflow::cli
