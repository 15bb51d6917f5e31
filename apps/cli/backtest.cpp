#include "apps/jobs/backtest.hpp"

#include "apps/cli/ending.hpp"
#include "apps/cli/files.hpp"
#include "apps/cli/forecast.hpp"
#include "apps/cli/pages.hpp"
#include "apps/cli/printing.hpp"
#include "apps/cli/terminal.hpp"
#include "framework/graph/files.hpp"
#include "framework/runtime/json.hpp"

namespace foreflow::cli {
namespace {

using Results = std::vector<jobs::Result>;

/// The places, in a trace, of the horizons that are printed: the first few, doublings, and the
/// last.
std::vector<std::size_t> shown_among(std::size_t count) {
  std::vector<std::size_t> places;
  for (std::size_t h = 1; h < count; h = h < 3 ? h + 1 : 2 * h) places.push_back(h - 1);
  if (count > 1) places.push_back(count - 1);
  return places;
}

std::string errors_table(Results results) {
  std::ranges::stable_sort(results, {}, [](const jobs::Result& result) {
    return std::fmin(result.score.figures.at("mae"), HUGE_VAL);
  });
  Table rows{{"predictor", "ahead", "MAE", "MASE", "coverage"}};
  const auto add = [&](const std::string& label, const std::string& ahead, auto figure) {
    rows.push_back({label, ahead, figure_text("mae", figure("mae")), fixed(figure("mase"), 3),
                    fixed(100 * figure("coverage"), 1) + "%"});
  };
  for (const jobs::Result& result : results) {
    if (!result.error.empty()) {
      rows.push_back({result.label, "failed"});
      continue;
    }
    add(result.label, "all", [&](const char* name) { return result.score.figures.at(name); });
    const auto& traces = result.score.traces;
    for (const std::size_t i : shown_among(traces.empty() ? 0 : traces.at("ahead").size()))
      add("", fixed(traces.at("ahead")[i], 0),
          [&](const char* name) { return traces.at(name)[i]; });
  }
  return aligned(rows);
}

Json figures_by_label(const Results& results) {
  Json metrics = Json::object();
  for (const jobs::Result& result : results) {
    (metrics[result.label] = to_json(result.score.figures))["by_horizon"] = result.score.traces;
    if (!result.error.empty()) metrics[result.label]["error"] = result.error;
  }
  return metrics;
}

}  // namespace

void backtest(const Arguments& arguments) {
  if (arguments.profile || arguments.run.duration > 0)
    refuse({}, "a backtest has no --profile or --duration; --summary has all its figures");
  check_files(all_files(arguments));
  const std::vector<jobs::Predictor> field = jobs::backtest_field(arguments.with);
  const bool quiet = takes_stdout(result_files(arguments));
  Pages& pages = Pages::get();
  std::vector<Results> all;
  Json inputs = Json::array();
  std::vector<std::string> warnings;
  for (const std::string& input : arguments.inputs) {
    const std::size_t plot_bytes = pages.are_wanted() ? pages.document().share() : 0;
    jobs::TimeAxis time = web::time_axis_within(plot_bytes);
    const jobs::Series series =
        jobs::Series::read(jobs::source_for(input, arguments.input), SIZE_MAX, nullptr,
                           plot_bytes > 0 ? &time : nullptr);
    pages.serve();
    warn(series.warnings);
    warnings.append_range(series.warnings);
    StatusLines status;
    const jobs::Backtest test(
        series, field, arguments.forecast, arguments.skip,
        [&](double done) { status.show_progress(done); }, plot_bytes > 0);
    status.show("");
    print(fmt::format("{}{}: {} frames, period {}; {} forecasts of {} frames\n{}",
                      all.empty() ? "" : "\n", input, series.frames(), test.period, test.origins,
                      test.ahead, errors_table(test.results)),
          quiet);
    for (const jobs::Result& result : test.results) {
      if (!result.error.empty())
        Ending::get().complain(Failure({}, fmt::format("{}: {}", result.label, result.error)));
    }
    if (pages.are_wanted())
      pages.document().add(web::run_json(input, series, time, test, plot_bytes));
    all.push_back(test.results);
    inputs.push_back({{"input", input},
                      {"frames", series.frames()},
                      {"period", test.period},
                      {"metrics", figures_by_label(test.results)}});
  }
  const Results means = jobs::mean_backtests(all);
  if (all.size() > 1) {
    print(fmt::format("\nmean of {} inputs\n{}", all.size(), errors_table(means)), quiet);
    if (pages.are_wanted()) pages.document().set("means", web::scores_json(means, "mae"));
  }
  const Json summary{
      {"metrics", figures_by_label(means)}, {"inputs", inputs}, {"warnings", warnings}};
  if (!arguments.summary.empty()) Ending::get().write(arguments.summary, dump(summary, 2) + "\n");
  pages.write_report();
  Ending::get().commit();
}

}  // namespace foreflow::cli
