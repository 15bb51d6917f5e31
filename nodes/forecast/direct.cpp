#include "framework/learn/ring.hpp"
#include "nodes/forecast/horizons.hpp"
#include "nodes/forecast/regression.hpp"
#include "nodes/forecast/series_node.hpp"

namespace foreflow {
namespace {

using dsp::Regressions;
using Terms = Regressions::Terms;

/// The direct strategy: each horizon has a regression of its own, so no forecast is ever fed back.
/// A factor on a term sets how large its weight is expected to be. Those and the other constants
/// were searched on the tuning series of docs/forecasting.md.
class Direct final : public SeriesNode<Direct> {
 public:
  [[nodiscard]] Demand demand() const override {
    const auto learned = static_cast<double>(Horizons::bands(out.width, each_horizon).size());
    return {(100 * learned) + (25 * static_cast<double>(out.width)),
            (Horizons::records(out.width, each_horizon) * record_size) +
                (learned * record_size * record_size) + static_cast<double>(history())};
  }

  void prepare() override {
    horizons_ = Horizons(out.width, each_horizon, record_size);
    regressions_ = Regressions::make(horizons_.size(), {.rule = dsp::Rule::gauss_newton,
                                                        .forgetting = forgetting,
                                                        .regularization = regularization,
                                                        .max_variance = 2 / regularization});
    powers_.assign(horizons_.size(), 0);
    counts_ = powers_;
    past_ = dsp::Ring(history());
    periods_ = {};
    means_ = {};
    expected_ = missing;
  }

  void predict(std::size_t n) {
    const double value = in[n][0];
    std::ranges::copy(base[n], out[n].begin());
    if (is_missing(value) && is_missing(expected_)) return;
    follow(periods_at(periods, n));
    past_.push(is_missing(value) ? expected_ : value);
    const Terms common =
        common_terms(is_missing(value) || is_missing(expected_) ? 0 : value - expected_);
    horizons_.advance();
    double correction = 0;
    for (std::size_t k = 0; k < horizons_.size(); ++k) {
      const std::span<double> record = horizons_.record(k);
      if (!is_missing(value) && !is_missing(record[0]))
        fit(k, value - record[0], record.subspan(1));
      const auto [first, last, learned] = horizons_[k];
      Terms terms = common;
      for (std::size_t h = first; h <= last; ++h) {
        complete(terms, h, base[n][h - 1]);
        // Without a cycle, a correction still holds where the next regression is not ready.
        if (periods_.shorter > 1) correction = 0;
        if (counts_[k] >= least_count) correction = regressions_->estimate(k, terms);
        out[n][h - 1] += correction;
        if (h != learned) continue;
        record[0] =
            is_missing(value) || past_.size() < 2 * periods_.shorter ? missing : base[n][h - 1];
        std::ranges::copy(terms, &record[1]);
      }
    }
    expected_ = is_missing(base[n][0]) ? past_[0] : base[n][0];
  }

  void state(Archive& archive) override {
    horizons_.state(archive);
    regressions_->state(archive);
    periods_.state(archive, longest);
    archive("powers", powers_);
    archive("counts", counts_);
    archive.part("past", past_);
    archive.parts("mean", means_);
    archive("expected", expected_);
  }

 private:
  static constexpr std::size_t each_horizon = 8;
  static constexpr double least_count = 40;  // of errors, before a regression is used
  static constexpr std::size_t record_size = 1 + Regressions::terms;

  /// Most terms mean something else with another period.
  void follow(Periods now) {
    if (now.shorter != periods_.shorter) {
      regressions_->restart();
      horizons_.restart(record_size);
      std::ranges::fill(counts_, 0);
      means_ = {};
    }
    periods_ = now;
  }

  /// The first value stands in for those before it.
  [[nodiscard]] double past(std::size_t age) const {
    return past_[std::min(age, past_.size() - 1)];
  }

  /// Those that are the same for every horizon. All are differences, and so free of the level.
  Terms common_terms(double surprise) {
    const std::size_t span = std::max<std::size_t>(periods_.shorter, 4);
    const auto mean = [&](std::size_t which, std::size_t spans) {
      return means_[which].update(past_, std::min(spans * span, past_.capacity() - 1));
    };
    const double recent = mean(0, 1);
    Terms terms{};
    terms[1] = recent - past(0);
    terms[2] = mean(1, 2) - recent;
    terms[3] = 0.45 * (mean(2, 28) - recent);
    terms[4] = surprise;
    const std::size_t changes = periods_.shorter > 1 ? 3 : Regressions::terms - 5;
    for (std::size_t i = 0; i < changes; ++i) terms[5 + i] = 0.5 * (past(i) - past(i + 1));
    return terms;
  }

  /// Adds where the series stood at the same phase of earlier cycles, and how it has moved since.
  void complete(Terms& terms, std::size_t h, double forecast) const {
    terms[0] = 0.3 * (past(0) - forecast);
    if (periods_.shorter == 1) return;
    const std::span<double> rest = std::span(terms).subspan(8);
    cycle_terms(rest.first(8), periods_.shorter, h, forecast, 0.2);
    if (periods_.longer > 1) cycle_terms(rest.last(8), periods_.longer, h, forecast, 0.5);
  }

  /// `earlier` is the factor for the cycles before the last. Terms that the past does not reach are
  /// 0.
  void cycle_terms(std::span<double> terms, std::size_t period, std::size_t h, double forecast,
                   double earlier) const {
    const std::size_t lag = period * (((h - 1) / period) + 1);
    std::ranges::fill(terms, 0);
    if (lag + 1 >= past_.size()) return;
    const std::size_t then = lag - h;  // the age of the last frame at the phase that is forecast
    const double after = past_[then > 0 ? then - 1 : period - 1];
    terms[0] = past_[then] - forecast;
    terms[1] = past_[0] - past_[lag];
    terms[2] = (past_[1] - past_[lag + 1]) - (past_[0] - past_[lag]);
    terms[3] = 0.5 * (after - past_[then]);
    terms[4] = 0.5 * (past_[then + 1] - past_[then]);
    if (lag + period >= past_.size()) return;
    terms[5] = earlier * (past_[then + period] - past_[then]);
    terms[6] = earlier * 0.45 * (past_[lag] - past_[lag + period]);
    if (then + (2 * period) < past_.size())
      terms[7] = earlier * 0.3 * (past_[then + (2 * period)] - past_[then + period]);
  }

  void fit(std::size_t k, double residual, std::span<const double> recorded) {
    Terms terms;
    std::ranges::copy(recorded, terms.begin());
    const double error = residual - regressions_->estimate(k, terms);
    counts_[k] = std::min(counts_[k] + 1, 1e3);
    powers_[k] += ((error * error) - powers_[k]) / (1 + (0.2 * counts_[k]));
    // A large error counts for less, as in Huber's regression.
    const double variance =
        powers_[k] + (0.5 * std::abs(error) * std::sqrt(powers_[k])) + (0.05 * error * error);
    const double overlap = 1 + (0.02 * static_cast<double>(horizons_[k].learned - 1));
    if (variance > dsp::least_power) regressions_->learn(k, terms, error, 1 / (variance * overlap));
  }

  Input base{this, "base", "A forecast of it to improve on."};
  Input periods{this, "periods", periods_help, {.optional = true}};
  Output out{this, "out", forecast_help, base};
  Number forgetting{this,
                    "forgetting",
                    "How much of its past a regression keeps in each frame.",
                    {.preset = "0.99", .min = 0.5, .max = 1, .meaning = meanings::forgetting}};
  Number regularization{this,
                        "regularization",
                        "The higher, the nearer it stays to `base`.",
                        {.preset = "30", .min = 1e-3, .max = 1e9, .meaning = meanings::step}};

  Horizons horizons_;
  std::unique_ptr<Regressions> regressions_;
  std::vector<double> powers_;  ///< of the errors
  std::vector<double> counts_;
  dsp::Ring past_;  ///< with `expected_` in its gaps
  Periods periods_;
  std::array<dsp::MovingMean, 3> means_;
  double expected_ = missing;
};

const Registration<Direct> registration{"direct", "Forecasting",
                                        "Corrects a forecast from the last values and the last "
                                        "cycles, with a regression for each horizon."};

}  // namespace
}  // namespace foreflow
