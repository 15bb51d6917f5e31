#include <algorithm>

#include "apps/cli/printing.hpp"
#include "apps/cli/results.hpp"
#include "apps/cli/supervisor.hpp"
#include "apps/web/report.hpp"
#include "framework/graph/files.hpp"
#include "framework/runtime/json.hpp"

namespace foreflow::cli {
namespace {

std::string ranking(const web::Section& section) {
  std::vector<jobs::Result> results = section.results;
  std::ranges::stable_sort(results, std::greater{}, [](const jobs::Result& result) {
    return std::fmax(result.score.figures.at("gain_db"), -HUGE_VAL);
  });
  Table rows{{"predictor", "gain dB", "segmental dB", "MSE", "ns/frame"}};
  if (section.rate > 0) rows.front().emplace_back("x real time");
  for (const jobs::Result& result : results) {
    std::vector<std::string>& row = rows.emplace_back(1, result.label);
    for (const char* name : {"gain_db", "segmental_gain_db", "mse"}) {
      row.push_back(figure_text(name, result.score.figures.at(name)));
    }
    row.push_back(fixed(result.nanoseconds, 1));
    if (section.rate > 0) row.push_back(fixed(1e9 / (result.nanoseconds * section.rate), 0));
  }
  return section.title + "\n" + aligned(rows);
}

std::string title_of(const std::string& input, const Summary& summary, const jobs::Result& any) {
  std::string title = fmt::format("{}: {} frames", input, summary.frames);
  if (summary.rate > 0) title += fmt::format(" at {} Hz", summary.rate);
  if (const double gaps = any.score.figures.at("missing"); gaps > 0) {
    title += fmt::format(", {} missing", gaps);
  }
  if (summary.dropped_frames > 0) title += fmt::format(", {} dropped", summary.dropped_frames);
  return title;
}

Json metrics_of(const std::vector<jobs::Result>& results) {
  Json metrics = Json::object();
  for (const jobs::Result& result : results) {
    (metrics[result.label] = to_json(result.score.figures))["ns_per_frame"] = result.nanoseconds;
  }
  return metrics;
}

/// Collects the results of each input, and writes them out together.
class Comparison {
 public:
  explicit Comparison(const Arguments& arguments)
      : arguments_(arguments), quiet_(arguments.summary == "-" || arguments.report == "-") {}

  void add(const std::string& input, const jobs::Contest& contest, Session& session) {
    const Summary summary = session.summary(arguments_.report.empty() ? Report::Detail::figures
                                                                      : Report::Detail::whole);
    warn(summary.warnings);
    const std::vector<jobs::Result>& results = all_.emplace_back(contest.results(summary));
    show({title_of(input, summary, results.front()), results, summary.rate});
    if (arguments_.profile) print(describe_profile(summary), quiet_);
    frames_ += summary.frames;
    dropped_frames_ += summary.dropped_frames;
    inputs_.push_back({{"input", input},
                       {"frames", summary.frames},
                       {"metrics", metrics_of(results)},
                       {"warnings", summary.warnings}});
  }

  void finish() {
    const std::vector<jobs::Result> means = jobs::mean_results(all_);
    if (all_.size() > 1) {
      show({fmt::format("mean of {} inputs", all_.size()), means});
      std::ranges::rotate(sections_, sections_.end() - 1);
    }
    const Json summary{{"frames", frames_},
                       {"dropped_frames", dropped_frames_},
                       {"metrics", metrics_of(means)},
                       {"inputs", inputs_}};
    if (!arguments_.summary.empty()) write_file(arguments_.summary, dump(summary, 2) + "\n");
    if (!arguments_.report.empty()) {
      write_file(arguments_.report, web::report_page("Comparison", sections_));
    }
  }

 private:
  void show(web::Section section) {
    print((sections_.empty() ? "" : "\n") + ranking(section), quiet_);
    sections_.push_back(std::move(section));
  }

  const Arguments& arguments_;
  bool quiet_;
  std::vector<std::vector<jobs::Result>> all_;
  std::vector<web::Section> sections_;
  Json inputs_ = Json::array();
  std::size_t frames_ = 0;
  std::size_t dropped_frames_ = 0;
};

}  // namespace

void compare(const Arguments& arguments) {
  check_files(all_files(arguments));
  const std::vector<jobs::Predictor> field = jobs::field_of(arguments.with);
  RunOptions options = run_options(arguments);
  options.timed = true;
  Comparison comparison(arguments);
  for (const std::string& input : arguments.inputs) {
    jobs::Contest contest(jobs::source_for(input, arguments.input), field, arguments.skip);
    std::ranges::move(result_files(arguments), std::back_inserter(contest.options.files));
    Session session(contest.graph, contest.options, options);
    bool whole = false;
    try {
      whole = supervise(session, arguments);
    } catch (const Failure&) {
      if (!session.lost_live_source()) throw;
      comparison.add(input, contest, session);
      comparison.finish();
      throw;
    }
    comparison.add(input, contest, session);
    if (!whole) break;
  }
  comparison.finish();
}

}  // namespace foreflow::cli
