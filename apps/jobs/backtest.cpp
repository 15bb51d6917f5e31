#include "apps/jobs/backtest.hpp"

#include <algorithm>

namespace foreflow::jobs {
namespace {

/// The shorter one that the whole series has.
std::size_t period_of(std::span<const double> values, const ForecastPlan& plan,
                      const LoadOptions& options) {
  Description graph;
  graph.input("in").output("out", "seasons");
  Value& seasons = graph.nodes.set("seasons", plan.period_settings());
  seasons.set("type", "seasons");
  seasons.set("in", "in");
  std::vector<double> periods(2 * values.size());
  Processor(graph, options).process(values, periods);
  return static_cast<std::size_t>(periods[periods.size() - 2]);
}

/// For each frame, whether a forecast is made after it. A predictor that is fed back goes through
/// every horizon in turn, so then there are only some hundreds, evenly spread.
std::vector<bool> origins_in(std::span<const double> values, std::size_t first, bool sparse) {
  constexpr std::size_t most_fed_back = 251;  // a prime, so that they fall on all phases of a cycle
  const std::size_t span = values.size() - first;
  const std::size_t count = sparse ? std::min(span, most_fed_back) : span;
  std::vector<bool> origins(values.size());
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t n = first - 1 + (i * span / count);
    origins[n] = !is_missing(values[n]);
  }
  return origins;
}

Report score(Forecaster& forecaster, std::span<const double> values,
             const std::vector<bool>& origins, std::size_t period,
             const std::function<void(std::size_t, const Forecast&)>& on_frame) {
  Description graph;
  for (const char* port : {"target", "forecast", "lower", "upper"}) graph.input(port);
  graph.output("out", "target")
      .node("score", "backtest",
            {{"target", "target"},
             {"forecast", "forecast"},
             {"lower", "lower"},
             {"upper", "upper"},
             {"period", std::to_string(period)}});
  const std::size_t ahead = forecaster.ahead();
  Processor scorer(graph, {.channels = {1, ahead, ahead, ahead}});
  const std::vector<double> none(ahead, missing);
  const Forecast unscored{none, none, none};
  for (std::size_t n = 0; n < values.size(); ++n) {
    forecaster.take(values.subspan(n, 1));
    const Forecast& forecast = origins[n] ? forecaster.forecast() : unscored;
    const std::array<std::span<const double>, 4> inputs{values.subspan(n, 1), forecast.prediction,
                                                        forecast.lower, forecast.upper};
    scorer.process(inputs, {});
    on_frame(n, forecast);
  }
  Report report{Report::Detail::traces};
  scorer.graph().vertex("score").node->report(report);
  return report;
}

void append_last(const Forecast& forecast, Forecast& to) {
  to.prediction.push_back(forecast.prediction.back());
  to.lower.push_back(forecast.lower.back());
  to.upper.push_back(forecast.upper.back());
}

}  // namespace

Backtest::Backtest(const Series& series, const std::vector<Predictor>& field,
                   const ForecastPlan& plan, const std::string& skip,
                   const std::function<void(double)>& progress, bool keeps_farthest)
    : ahead(plan.frames(series.rate, series.cadence)), level(plan.level) {
  const std::size_t frames = series.frames();
  const std::size_t first =
      skip.empty()
          ? std::max<std::size_t>(1, std::min(frames / 2, frames - std::min(frames, ahead)))
          : frames_in(skip == "0" ? "1" : skip, series.rate, series.cadence, SIZE_MAX / 2,
                      {"--skip"});
  if (first + ahead > frames) {
    refuse({},
           "{} frames are too few to test forecasts of {} frames after the first {}; lower --ahead",
           frames, ahead, first);
  }
  first_origin = first - 1;
  farthest.resize(series.channels);
  const LoadOptions options{.rate = series.rate, .cadence = series.cadence};
  const bool sparse = !std::ranges::all_of(field, [&](const Predictor& one) {
    return plan.applied_to(one, series.rate).is_forecaster();
  });
  const auto work = static_cast<double>(series.channels * field.size() * frames);
  std::size_t done = 0;
  std::vector<std::vector<Result>> channels(series.channels);
  for (std::size_t c = series.channels; c-- > 0;) {
    const std::vector<double> values = series.channel(c);
    period = period_of(values, plan, options);
    const std::vector<bool> made = origins_in(values, first, sparse);
    origins = std::ranges::count(made, true);
    for (const Predictor& predictor : field) {
      // The baseline is told the period, so that it is not easy to beat for the wrong reason.
      ForecastPlan its_plan = plan;
      if (predictor.label() == "seasonal_naive") its_plan.periods = {std::to_string(period)};
      Forecaster forecaster(predictor, its_plan, options);
      Result& result = channels[c].emplace_back(Result{forecaster.predictor().label()});
      Forecast& kept = farthest[c].emplace_back();
      try {
        result.score =
            score(forecaster, values, made, period, [&](std::size_t n, const Forecast& forecast) {
              if (progress && n % 256 == 0) progress(static_cast<double>(done + n) / work);
              if (keeps_farthest && n >= first_origin && n + ahead < frames)
                append_last(forecast, kept);
            });
      } catch (const Failure& failure) {
        result.error = failure.what();
        result.score.figures = {
            {"mae", missing}, {"mase", missing}, {"coverage", missing}, {"scored", missing}};
      }
      done += frames;
    }
  }
  results = mean_backtests(channels);
}

std::vector<Result> mean_backtests(const std::vector<std::vector<Result>>& inputs) {
  std::vector<Result> means = mean_results(inputs);
  for (std::size_t p = 0; p < means.size(); ++p) {
    if (!means[p].error.empty()) continue;
    means[p].score.traces = inputs.front()[p].score.traces;
    for (auto& [name, trace] : means[p].score.traces) {
      for (std::size_t i = 0; i < trace.size(); ++i) {
        double sum = 0;
        double count = 0;
        for (const std::vector<Result>& results : inputs) {
          const auto its = results[p].score.traces.find(name);
          if (its == results[p].score.traces.end() || i >= its->second.size() ||
              is_missing(its->second[i]))
            continue;
          sum += its->second[i];
          ++count;
        }
        trace[i] = sum / count;
      }
    }
  }
  return means;
}

std::vector<Predictor> backtest_field(const std::vector<std::string>& with) {
  std::vector<std::string> names = with.empty() ? std::vector<std::string>{"auto"} : with;
  for (const char* baseline : {"seasonal_naive", "naive"}) {
    if (!std::ranges::contains(names, baseline)) names.emplace_back(baseline);
  }
  return {names.begin(), names.end()};
}

}  // namespace foreflow::jobs
