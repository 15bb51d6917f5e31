#include "framework/learn/ring.hpp"
#include "framework/node/catalog.hpp"
#include "nodes/forecast/horizons.hpp"

namespace foreflow {
namespace {

class Backtest final : public Meter {
 public:
  void check() const override {
    require_one_channel(target);
    if (lower.wired() != upper.wired())
      refuse(context.where, "give both 'lower' and 'upper', or neither");
    if (!lower.wired()) return;
    require_same_width(lower, forecast);
    require_same_width(upper, forecast);
  }
  [[nodiscard]] Demand demand() const override {
    return {3 * static_cast<double>(forecast.width()),
            (3 * Horizons::records(forecast.width(), each_horizon)) + static_cast<double>(period)};
  }

  void prepare() override {
    horizons_ = Horizons(forecast.width(), each_horizon, 3);
    tallies_.assign(horizons_.size(), {});
    past_ = dsp::Ring(period);
    changes_ = {};
    sizes_ = 0;
    frames_ = 0;
  }

  void run(std::size_t frames) override {
    for (std::size_t n = 0; n < frames; ++n) {
      const double truth = target[n][0];
      if (past_.size() == period) changes_.add(truth - past_[period - 1]);
      // Across a gap, the change is from the last value at that phase.
      past_.push(is_missing(truth) && past_.size() == period ? past_[period - 1] : truth);
      sizes_ += is_missing(truth) ? 0 : std::abs(truth);
      horizons_.advance();
      const bool counts = ++frames_ >= skip;
      for (std::size_t k = 0; k < horizons_.size(); ++k) {
        const std::span<double> record = horizons_.record(k);
        tallies_[k].add(truth - record[0]);
        if (!is_missing(record[0]) && truth >= record[1] && truth <= record[2])
          tallies_[k].covered += 1;
        const std::size_t c = horizons_[k].learned - 1;
        record[0] = counts ? forecast[n][c] : missing;
        record[1] = lower.wired() ? lower[n][c] : missing;
        record[2] = upper.wired() ? upper[n][c] : missing;
      }
    }
  }

  void report(Report& report) override {
    // An exact cycle changes only by rounding.
    const double scale =
        changes_.errors > 1e-12 * sizes_ ? changes_.errors / changes_.count : missing;
    double scored = 0;
    Tally all;  // in which each horizon counts once
    for (std::size_t k = 0; k < horizons_.size(); ++k) {
      if (tallies_[k].count == 0) continue;  // as where only every other frame has a value
      scored = std::max(scored, tallies_[k].count);
      const double error = tallies_[k].errors / tallies_[k].count;
      const double coverage = lower.wired() ? tallies_[k].covered / tallies_[k].count : missing;
      const auto horizons = static_cast<double>(horizons_[k].last + 1 - horizons_[k].first);
      all = {all.errors + (horizons * error), all.count + horizons,
             all.covered + (horizons * coverage)};
      if (report.detail == Report::Detail::figures) continue;
      report.traces["ahead"].push_back(static_cast<double>(horizons_[k].learned));
      report.traces["mae"].push_back(error);
      report.traces["mase"].push_back(error / scale);
      report.traces["coverage"].push_back(coverage);
    }
    report.figures = {{"mae", all.errors / all.count},
                      {"mase", all.errors / all.count / scale},
                      {"coverage", all.covered / all.count},
                      {"scored", scored}};
  }

  [[nodiscard]] views::View view() const override {
    return views::Backtest{&target, &forecast, &lower, &upper, skip};
  }

 private:
  static constexpr std::size_t each_horizon = 200;

  struct Tally {
    double errors = 0;
    double count = 0;
    double covered = 0;
    void add(double error) {
      if (is_missing(error)) return;
      errors += std::abs(error);
      count += 1;
    }
  };

  Input target{this, "target", "The series; one channel."};
  Input forecast{this, "forecast", "A forecast of it. One that is missing is not scored."};
  Input lower{this, "lower", "The lower ends of its intervals.", {.optional = true}};
  Input upper{this, "upper", "The upper ends.", {.optional = true}};
  Length period{this,
                "period",
                "`mase` is `mae` over the series' mean change in this many frames.",
                {.preset = "1", .min = 1, .max = 1e7}};
  Length skip{this,
              "skip",
              "How many frames come before the first forecast that is scored.",
              {.preset = "0"}};

  Horizons horizons_;
  std::vector<Tally> tallies_;
  dsp::Ring past_;
  Tally changes_;
  double sizes_ = 0;
  std::size_t frames_ = 0;
};

const Registration<Backtest> registration{"backtest", "Sinks",
                                          "Scores forecasts as they fall due: `mae`, `mase`, the "
                                          "intervals' `coverage`, and how many were `scored`."};

}  // namespace
}  // namespace foreflow
