#include "apps/jobs/sweep.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "apps/cli/command.hpp"
#include "apps/cli/ending.hpp"
#include "apps/cli/files.hpp"
#include "apps/cli/pages.hpp"
#include "apps/cli/printing.hpp"
#include "apps/cli/terminal.hpp"
#include "apps/web/sweep_json.hpp"
#include "framework/graph/files.hpp"

namespace foreflow::cli {
namespace {

using jobs::Trial;

/// Each different message once, with how often it came.
std::vector<std::string> tally(const std::vector<Trial>& trials, std::string Trial::* message) {
  constexpr std::size_t most_listed = 50;
  std::map<std::string, std::size_t> counts;
  for (const Trial& trial : trials) ++counts[trial.*message];
  counts.erase("");
  std::vector<std::string> lines;
  for (const auto& [text, count] : counts) {
    if (lines.size() == most_listed) {
      lines.push_back(fmt::format("and {} others, which are in the sweep's table",
                                  counts.size() - most_listed));
      break;
    }
    lines.push_back(count == 1 ? text : fmt::format("{} ({} runs)", text, count));
  }
  return lines;
}

/// Runs the best few points again, side by side, on the first file that they could take.
void plot_best(const jobs::Bench& bench, const std::vector<jobs::GridPoint>& ranked,
               const std::string& skip) {
  constexpr std::size_t most_plotted = 4;
  std::vector<jobs::Predictor> field;
  for (const jobs::GridPoint& point :
       std::span(ranked).first(std::min(ranked.size(), most_plotted))) {
    if (point.mean.error.empty())
      field.push_back(bench.configured(point.settings).called(point.mean.label));
  }
  if (field.empty()) return;
  const jobs::Contest contest(jobs::source_for(ranked.front().first_file, bench.input), field,
                              skip);
  Session session(contest.graph, contest.options,
                  {.observer = Pages::get().observer(contest.labels())});
  session.run();
  Pages::get().add(session);
}

void report(const jobs::Bench& bench, const std::vector<jobs::Axis>& grid,
            const std::vector<Trial>& trials, const Arguments& arguments) {
  const std::vector<jobs::GridPoint> ranked = jobs::ranked_points(trials, arguments.inputs.size());
  web::Document& document = Pages::get().document();
  document.set("sweep", web::sweep_json(grid, ranked));
  std::vector<std::string> errors = tally(trials, &Trial::error);
  const auto failed =
      std::ranges::count_if(trials, [](const Trial& t) { return !t.error.empty(); });
  if (failed > 0)
    errors.insert(errors.begin(), fmt::format("{} of {} runs failed.", failed, trials.size()));
  document.set("errors", errors);
  document.set("warnings", tally(trials, &Trial::warning));
  plot_best(bench, ranked, arguments.unscored());
  Pages::get().write_report();
}

void sweep(const Arguments& arguments) {
  check_files(all_files(arguments));
  const std::vector grid(std::from_range,
                         arguments.ranges | std::views::transform(jobs::parse_axis));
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
  if (Pages::get().are_wanted()) report(bench, grid, trials, arguments);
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
