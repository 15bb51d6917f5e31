#include "apps/jobs/forecaster.hpp"

#include <boost/math/special_functions/erf.hpp>

#include "framework/base/text.hpp"
#include "framework/learn/scaling.hpp"

namespace foreflow::jobs {
namespace {

Processor processor_for(const Predictor& predictor, LoadOptions options) {
  const Description graph = predictor.hosted(options);
  return Processor(graph, options);
}

}  // namespace

Predictor ForecastPlan::applied_to(const Predictor& predictor, double rate) const {
  Predictor chosen =
      predictor.label() == "auto" && !is_audio(rate) ? Predictor("forecaster") : predictor;
  if (!chosen.is_forecaster()) return chosen;
  chosen.set("ahead", {ahead, {"--ahead"}});
  Value settings = period_settings();
  settings.set("level", fmt::to_string(level));
  for (const Value& setting : settings.items) chosen.set_if_open(setting.key, setting);
  return chosen;
}

Value ForecastPlan::period_settings() const {
  Value settings = Value::map();
  std::vector<Value> list;
  double longest = 0;
  for (const std::string& period : periods) {
    list.emplace_back(period, Location{"--period"});
    longest = std::max(longest, parse_number(period).value_or(0));
  }
  if (!list.empty()) settings.set("period", Value::list(list));
  if (longest > usual_longest_period)
    settings.set("longest", {fmt::to_string(longest), {"--period"}});
  return settings;
}

std::size_t ForecastPlan::frames(double rate, const Cadence& cadence) const {
  return frames_in(ahead, rate, cadence, limits::forecast_frames, {"--ahead"});
}

Forecast fed_back_forecast(Processor& predictor, std::size_t ahead, double level,
                           std::span<const double> mean_squares) {
  const std::vector<double> frames = predictor.forecast(ahead);
  const double deviations = std::numbers::sqrt2 * boost::math::erf_inv(level);
  Forecast forecast;
  for (std::size_t c = 0; c < mean_squares.size(); ++c) {
    for (std::size_t h = 0; h < ahead; ++h) {
      const double centre = forecast.prediction.emplace_back(frames[(h * mean_squares.size()) + c]);
      const double half = deviations * std::sqrt(mean_squares[c] * static_cast<double>(h + 1));
      forecast.lower.push_back(centre - half);
      forecast.upper.push_back(centre + half);
    }
  }
  return forecast;
}

Forecaster::Forecaster(const Predictor& predictor, const ForecastPlan& plan,
                       const LoadOptions& options)
    : predictor_(plan.applied_to(predictor, options.rate)),
      processor_(processor_for(predictor_, options)),
      ahead_(plan.frames(options.rate, options.cadence)),
      level_(plan.level),
      mean_squares_(processor_.inputs().front().width, missing),
      counts_(mean_squares_.size()) {
  const std::vector<double> unknown(ahead_ * counts_.size(), missing);
  forecast_ = {unknown, unknown, unknown};
}

void Forecaster::take(std::span<const double> frames) {
  if (!predictor_.is_forecaster()) return count_errors(frames);
  if (frames.empty()) return;
  const std::span<const double> last = frames.last(counts_.size());
  processor_.process(frames.first(frames.size() - last.size()), {});
  const std::array<std::span<double>, 3> outputs{forecast_.prediction, forecast_.lower,
                                                 forecast_.upper};
  processor_.process({&last, 1}, outputs);
}

void Forecaster::count_errors(std::span<const double> frames) {
  std::vector<double> predictions(frames.size());
  processor_.process(frames, predictions);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const std::size_t c = i % counts_.size();
    const double square = (frames[i] - predictions[i]) * (frames[i] - predictions[i]);
    // Nothing can predict the first value.
    if (is_missing(square) || counts_[c]++ == 0) continue;
    mean_squares_[c] =
        counts_[c] == 2 ? square : std::lerp(mean_squares_[c], square, 1 / (counts_[c] - 1));
  }
}

const Forecast& Forecaster::forecast() {
  if (!predictor_.is_forecaster())
    forecast_ = fed_back_forecast(processor_, ahead_, level_, mean_squares_);
  return forecast_;
}

}  // namespace foreflow::jobs
