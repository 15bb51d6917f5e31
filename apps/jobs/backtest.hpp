#pragma once

#include "apps/jobs/contest.hpp"
#include "apps/jobs/forecaster.hpp"
#include "apps/jobs/series.hpp"

namespace foreflow::jobs {

/// Forecasts are made from each frame of the later part of a series, and scored.
struct Backtest {
  /// `skip` is how much comes before the first forecast; by default, half. `progress` is told of
  /// the share that is done, and may throw.
  Backtest(const Series& series, const std::vector<Predictor>& field, const ForecastPlan& plan,
           const std::string& skip, const std::function<void(double)>& progress = nullptr,
           bool keeps_farthest = false);

  /// In the order of the field, with the figures and traces of a `backtest` node. Those of several
  /// channels are their means.
  std::vector<Result> results;
  std::size_t ahead = 0;
  double level;             ///< that the intervals were to cover
  std::size_t period = 1;   ///< that MASE goes by, in the first channel
  std::size_t origins = 0;  ///< how many forecasts each made of it
  std::size_t first_origin = 0;
  /// If they are kept: for each channel and predictor, what it forecast for its last horizon at
  /// each frame from `first_origin` on.
  std::vector<std::vector<Forecast>> farthest;
};

/// As `mean_results`, with the means at each horizon too.
std::vector<Result> mean_backtests(const std::vector<std::vector<Result>>& inputs);

/// The predictors that `with` names, or else `auto`, and the two naive forecasts.
std::vector<Predictor> backtest_field(const std::vector<std::string>& with);

}  // namespace foreflow::jobs
