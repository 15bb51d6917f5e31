#pragma once

#include <functional>

#include "apps/jobs/contest.hpp"
#include "apps/jobs/forecaster.hpp"
#include "apps/jobs/input.hpp"

namespace foreflow::jobs {

/// A name and a value, as typed.
using Assignment = std::pair<std::string, std::string>;

/// One run of one predictor, with some settings, on one file.
struct Trial {
  std::string file;
  std::vector<Assignment> settings{};
  std::string skip{};      ///< by default, the first frame; for a backtest, the first half
  std::size_t frames = 0;  ///< how many to use; 0 for all

  // The outcome.
  Result result{};
  std::size_t frames_read = 0;
  std::string error{};  ///< why there is no result
  std::string warning{};
  std::vector<std::string> files_read{};  ///< the input, and the predictor's graphs
  bool done = false;
};

/// Refuses an input that could not be read once for each trial.
void require_stored(const std::string& input);

/// What trials have in common.
struct Bench {
  Predictor predictor;
  InputOptions input{};
  std::size_t threads = 0;                  ///< 0: one for each core
  std::string error_power = "mean_square";  ///< as for `metrics`
  ForecastPlan forecast{};                  ///< If it looks ahead, trials are backtests.
  const std::atomic<bool>* cancelled = nullptr;
  /// Called, one at a time, as trials end.
  std::function<void(const Trial&)> on_done{};

  /// A trial that is refused or fails gets its `error`; one that is cancelled stays not `done`.
  void run(Trial& trial) const;
  void run(std::vector<Trial>& trials) const;
  [[nodiscard]] Predictor configured(const std::vector<Assignment>& settings) const;

 private:
  void run_contest(Trial& trial) const;
  void run_backtest(Trial& trial) const;
};

}  // namespace foreflow::jobs
