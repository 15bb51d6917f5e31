#include <algorithm>

#include "apps/cli/command.hpp"
#include "apps/cli/ending.hpp"
#include "apps/cli/files.hpp"
#include "apps/cli/forecast.hpp"
#include "apps/cli/pages.hpp"
#include "apps/cli/printing.hpp"
#include "apps/cli/supervisor.hpp"
#include "framework/base/text.hpp"
#include "framework/graph/files.hpp"
#include "framework/runtime/json.hpp"

namespace foreflow::cli {
namespace {

std::string ranking(std::vector<jobs::Result> results, double rate) {
  std::ranges::stable_sort(results, jobs::ranks_above);
  Table rows{{"predictor", "gain dB", "segmental dB", "MSE", "bits/sample", "ns/frame"}};
  if (rate > 0) rows.front().emplace_back("x real time");
  for (const jobs::Result& result : results) {
    std::vector<std::string>& row = rows.emplace_back(1, result.label);
    if (!result.error.empty()) {
      row.emplace_back("failed");
      continue;
    }
    for (const char* name : {"gain_db", "segmental_gain_db", "mse", "bits_per_sample"}) {
      row.push_back(figure_text(name, result.score.figures.at(name)));
    }
    row.push_back(fixed(result.nanoseconds, 1));
    if (rate > 0) row.push_back(fixed(1e9 / (result.nanoseconds * rate), 0));
  }
  return aligned(rows);
}

std::string title_of(const std::string& input, const Summary& summary,
                     const std::vector<jobs::Result>& results) {
  std::string title = fmt::format("{}: {} frames", input, summary.frames);
  if (summary.rate > 0) title += fmt::format(" at {} Hz", summary.rate);
  double gaps = missing;
  for (const jobs::Result& result : results)
    gaps = std::fmin(gaps, result.score.figures.at("missing"));
  if (gaps > 0) {
    title += fmt::format(", {} missing", gaps);
  }
  if (summary.dropped_frames > 0) title += fmt::format(", {} dropped", summary.dropped_frames);
  return title;
}

Json metrics_of(const std::vector<jobs::Result>& results) {
  Json metrics = Json::object();
  for (const jobs::Result& result : results) {
    (metrics[result.label] = to_json(result.score.figures))["ns_per_frame"] = result.nanoseconds;
    if (!result.error.empty()) metrics[result.label]["error"] = result.error;
  }
  return metrics;
}

/// Collects the results of each input, and writes them out together.
class Comparison {
 public:
  explicit Comparison(const Arguments& arguments)
      : arguments_(arguments), quiet_(takes_stdout(result_files(arguments))) {}

  void add(const std::string& input, const jobs::Contest& contest, Session& session) {
    const Summary summary = session.summary();
    warn(summary.warnings);
    const std::vector<jobs::Result>& results = all_.emplace_back(contest.results(summary));
    frames_ += summary.frames;
    dropped_frames_ += summary.dropped_frames;
    Json entry = Json::parse(summary.json());
    entry["metrics"] = metrics_of(results);
    entry["input"] = input;
    for (const char* key : {"latency", "gauges"}) {
      if (entry.contains(key)) live_[key] = entry[key];
    }
    warnings_.append_range(summary.warnings);
    errors_.append_range(summary.errors);
    inputs_.push_back(std::move(entry));
    say(fmt::format("{}{}\n{}", all_.size() == 1 ? "" : "\n", title_of(input, summary, results),
                    ranking(results, summary.rate)));
    Pages::get().add(session);
    if (arguments_.profile) say(describe_profile(summary));
  }

  void warn_of(const std::string& warning) {
    warn({warnings_.emplace_back(warning)});
    if (Pages::get().are_wanted()) Pages::get().document().set("warnings", Json::array({warning}));
  }

  void finish() {
    const std::vector<jobs::Result> means = jobs::mean_results(all_);
    if (all_.size() > 1) {
      say(fmt::format("\nmean of {} inputs\n{}", all_.size(), ranking(means, 0)));
      if (Pages::get().are_wanted())
        Pages::get().document().set("means", web::scores_json(means, "gain_db"));
    }
    Json summary{{"frames", frames_},
                 {"dropped_frames", dropped_frames_},
                 {"metrics", metrics_of(means)},
                 {"inputs", inputs_}};
    summary.update(live_);
    summary["warnings"] = warnings_;
    if (!errors_.empty()) summary["errors"] = errors_;
    Ending& ending = Ending::get();
    if (!arguments_.summary.empty()) ending.write(arguments_.summary, dump(summary, 2) + "\n");
    Pages::get().write_report();
    ending.commit();
  }

 private:
  void say(const std::string& text) const {
    Ending::get().attempt([&] { print(text, quiet_); });
  }

  const Arguments& arguments_;
  bool quiet_;
  std::vector<std::vector<jobs::Result>> all_;
  Json inputs_ = Json::array();
  Json live_ = Json::object();  ///< what only a live input has
  std::vector<std::string> warnings_;
  std::vector<std::string> errors_;
  std::size_t frames_ = 0;
  std::size_t dropped_frames_ = 0;
};

void compare(const Arguments& arguments) {
  if (looks_ahead(arguments)) return backtest(arguments);
  check_files(all_files(arguments));
  const std::vector<jobs::Predictor> field = jobs::field_of(arguments.with);
  Comparison comparison(arguments);
  Ending& ending = Ending::get();
  ending.attempt([&] {
    for (const std::string& input : arguments.inputs) {
      jobs::Contest contest(jobs::source_for(input, arguments.input), field, arguments.unscored());
      contest.options.files.append_range(result_files(arguments));
      RunOptions options = run_options(arguments, contest.labels());
      options.timed = options.carry_on = true;
      Session session(contest.graph, contest.options, options);
      supervise(session, arguments);
      comparison.add(input, contest, session);
      if (!ending.is_stopped() || &input == &arguments.inputs.back()) continue;
      comparison.warn_of(
          fmt::format("the run was stopped, so the inputs after {} were not read", quote(input)));
      break;
    }
  });
  comparison.finish();
}

const Command compare_command{
    "compare",
    Section::jobs,
    compare,
    "Rank predictors on sound files, tables or the microphone",
    "foreflow compare speech.wav\n  foreflow compare co2.csv --with rls --with my.yaml\n  "
    "foreflow compare mic --serve",
    [](Options& o, Arguments& a) {
      o.add("inputs", a.inputs, "INPUT...", "Sound files, tables, - or mic[:DEVICE]",
            Times::at_least_once);
      o.predictors(Times::any);
      o.reading();
      o.ahead("Backtest forecasts of this length");
      o.skip();
      o.report();
      o.session();
    }};

}  // namespace
}  // namespace foreflow::cli
