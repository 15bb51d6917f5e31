#include "apps/jobs/trial.hpp"

#include <fmt/format.h>

#include <thread>

#include "framework/graph/yaml.hpp"
#include "framework/runtime/session.hpp"
#include "framework/threads/doorbell.hpp"

namespace foreflow::jobs {

Predictor Bench::configured(const std::vector<Assignment>& settings) const {
  Predictor configured = predictor;
  for (const auto& [name, value] : settings) configured.set(name, parse_argument(value, name));
  return configured;
}

void Bench::run(Trial& trial) const {
  if (cancelled && *cancelled) return;
  try {
    if (trial.file == "-" || trial.file == "mic") {
      refuse({}, "'{}' cannot be read more than once; name a file", trial.file);
    }
    const Contest contest(source_for(trial.file, input), {configured(trial.settings)}, trial.skip);
    Session session(contest.graph, contest.options,
                    {.threads = 1,
                     .frames = trial.frames,
                     .cancelled = cancelled,
                     .timed = true,
                     .observed = observed});
    session.run();
    const Summary summary =
        session.summary(observed ? Report::Detail::whole : Report::Detail::figures);
    trial.result = contest.results(summary).front();
    trial.frames_read = summary.frames;
    trial.warning = fmt::to_string(fmt::join(summary.warnings, "; "));
  } catch (const Error& error) {
    trial.error = error.what();
  }
  trial.done = !cancelled || !*cancelled;
}

void Bench::run(std::vector<Trial>& trials) const {
  std::atomic<std::size_t> next = 0;
  std::mutex reporting;
  const auto work = [&] {
    for (std::size_t i = next++; i < trials.size(); i = next++) {
      if (trials[i].done) continue;
      run(trials[i]);
      const std::scoped_lock lock(reporting);
      if (on_done && trials[i].done) on_done(trials[i]);
    }
  };
  std::vector<std::jthread> helpers;
  while (helpers.size() + 1 < std::min(trials.size(), threads != 0 ? threads : usable_cores())) {
    helpers.emplace_back(work);
  }
  work();
}

}  // namespace foreflow::jobs
