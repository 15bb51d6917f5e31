#pragma once

#include "apps/jobs/predictor.hpp"
#include "framework/io/table/forecast_table.hpp"
#include "framework/runtime/processor.hpp"

namespace foreflow::jobs {

using table::Forecast;

/// What is asked of a forecast, as the user wrote it.
struct ForecastPlan {
  /// With this plan's settings, if it is a forecaster; `auto` is one for anything but sound.
  [[nodiscard]] Predictor applied_to(const Predictor& predictor, double rate) const;
  /// For a `seasons` node.
  [[nodiscard]] Value period_settings() const;
  [[nodiscard]] std::size_t frames(double rate, const Cadence& cadence) const;

  std::string ahead{};                 ///< frames, or a time
  std::vector<std::string> periods{};  ///< likewise
  double level = 0.95;
};

/// The forecast of a predictor that is fed back, whose errors so far have the `mean_squares`. The
/// intervals are those of a random walk with such steps.
Forecast fed_back_forecast(Processor& predictor, std::size_t ahead, double level,
                           std::span<const double> mean_squares);

/// A forecaster, or any predictor fed back, in the hands of a program.
class Forecaster {
 public:
  /// `options` give the rate or cadence, and the channels.
  Forecaster(const Predictor& predictor, const ForecastPlan& plan, const LoadOptions& options);

  void take(std::span<const double> frames);
  /// From the last frame that it took.
  const Forecast& forecast();

  [[nodiscard]] std::size_t ahead() const { return ahead_; }
  [[nodiscard]] const Predictor& predictor() const { return predictor_; }

 private:
  void count_errors(std::span<const double> frames);

  Predictor predictor_;
  Processor processor_;
  std::size_t ahead_;
  double level_;
  Forecast forecast_;
  std::vector<double> mean_squares_;
  std::vector<double> counts_;
};

}  // namespace foreflow::jobs
