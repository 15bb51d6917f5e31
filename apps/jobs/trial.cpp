#include "apps/jobs/trial.hpp"

#include <fmt/ranges.h>

#include "apps/jobs/backtest.hpp"
#include "framework/graph/files.hpp"
#include "framework/graph/yaml.hpp"
#include "framework/runtime/session.hpp"
#include "framework/threads/parallel.hpp"

namespace foreflow::jobs {
namespace {

void require_repeatable(const Graph& graph) {
  if (graph.is_irreplaceable())
    refuse({}, "the predictor has a source that cannot be read more than once");
  for (const Vertex& vertex : graph.vertices) {
    if (vertex.node->role() != Role::sink || !vertex.node->faces_outward()) continue;
    refuse(vertex.where(),
           "this graph is run many times, so it cannot have the output '{}'; remove that",
           vertex.name());
  }
}

}  // namespace

void require_stored(const std::string& input) {
  if (input == "-" || input == "mic" || input.starts_with("mic:") || is_stream(input)) {
    refuse({}, "'{}' cannot be read more than once; save it as a file, and name that", input);
  }
}

Predictor Bench::configured(const std::vector<Assignment>& settings) const {
  Predictor configured = predictor;
  for (const auto& [name, value] : settings) configured.set(name, parse_argument(value, name));
  return configured;
}

void Bench::run_contest(Trial& trial) const {
  const Contest contest(source_for(trial.file, input), {configured(trial.settings)},
                        trial.skip.empty() ? usual_skip : trial.skip, error_power);
  Session session(contest.graph, contest.options,
                  {.threads = 1, .frames = trial.frames, .cancelled = cancelled, .timed = true});
  for (const FileUse& file : session.graph().files) {
    if (file.use == Path::Use::read) trial.files_read.push_back(file.path);
  }
  require_repeatable(session.graph());
  session.run();
  const Summary summary = session.summary();
  trial.result = contest.results(summary).front();
  trial.frames_read = summary.frames;
  trial.warning = fmt::to_string(fmt::join(summary.warnings, "; "));
}

void Bench::run_backtest(Trial& trial) const {
  const Series series =
      Series::read(source_for(trial.file, input), trial.frames > 0 ? trial.frames : SIZE_MAX);
  trial.result =
      Backtest(series, {configured(trial.settings)}, forecast, trial.skip).results.front();
  trial.frames_read = series.frames();
  trial.error = trial.result.error;
}

void Bench::run(Trial& trial) const {
  if (cancelled && *cancelled) return;
  try {
    require_stored(trial.file);
    forecast.ahead.empty() ? run_contest(trial) : run_backtest(trial);
  } catch (const std::exception& error) {
    trial.error = message_of(error);
  }
  trial.done = !cancelled || !*cancelled;
}

void Bench::run(std::vector<Trial>& trials) const {
  std::mutex reporting;
  in_parallel(trials.size(), threads_or_cores(threads), [&](std::size_t i, std::size_t /*thread*/) {
    if (trials[i].done) return;
    run(trials[i]);
    const std::scoped_lock lock(reporting);
    if (on_done && trials[i].done) on_done(trials[i]);
  });
}

}  // namespace foreflow::jobs
