#include "nodes/forecast/horizons.hpp"
#include "nodes/forecast/series_node.hpp"

namespace foreflow {
namespace {

/// The distribution of errors, in units of the scale that was expected of each, as a histogram.
/// Its quantiles make conformal intervals (Vovk, Gammerman and Shafer, 2005).
class Scores {
 public:
  Scores() { counts_.fill(0); }

  void fade(double kept) {
    for (double& count : counts_) count *= kept;
  }
  void add(double score, double weight) {
    counts_[std::ranges::upper_bound(edges, score) - edges.begin()] += weight;
  }

  /// With few errors to go by, it is that of a heavy-tailed prior, which counts for `prior` errors.
  [[nodiscard]] double quantile(double level, double prior) const {
    double total = prior;
    for (const double count : counts_) total += count;
    const double wanted = (1 - level) * total;
    double counted = total - prior;
    double above = total;
    for (std::size_t i = 0; i < edges.size(); ++i) {
      counted -= counts_[i];
      const double next = counted + (prior * prior_above(edges[i]));
      if (next <= wanted)
        return std::lerp(i == 0 ? 0 : edges[i - 1], edges[i], (above - wanted) / (above - next));
      above = next;
    }
    return edges.back();
  }

  void state(Archive& archive) { archive("scores", counts_); }

 private:
  static constexpr auto edges = [] {
    std::array<double, 48> all{0.125};
    for (std::size_t i = 1; i < all.size(); ++i) all[i] = 1.14 * all[i - 1];
    return all;
  }();

  /// Like the tails of Student's t with four degrees of freedom.
  static double prior_above(double score) {
    const double root = 1 / (1 + (score * score / 3));
    return root * root;
  }

  std::array<double, edges.size() + 1> counts_;
};

/// The constants were searched for the best interval scores on the tuning series of
/// docs/forecasting.md.
class Intervals final : public Phased<Intervals> {
 public:
  void check() const override {
    require_one_channel(in);
    if (offset.wired()) require_one_channel(offset);
  }
  [[nodiscard]] Demand demand() const override {
    return {150 + (8 * static_cast<double>(out.width)),
            3 * Horizons::records(out.width, each_horizon)};
  }

  void prepare() override {
    horizons_ = Horizons(out.width, each_horizon, 3);
    errors_.assign(horizons_.size(), 0);
    counts_ = peaks_ = errors_;
    scores_ = {};
    seen_ = gap_ = 0;
    floor_ = 0;
  }

  void predict(std::size_t n) {
    const double value = in[n][0];
    gap_ = is_missing(value) ? gap_ + 1 : 0;
    if (value < 0) floor_ = -HUGE_VAL;
    horizons_.advance();
    const double surprise = std::abs(value - horizons_.record(0)[0]) / horizons_.record(0)[2];
    if (!is_missing(value)) judge(value);
    const double factor = scores_.quantile(level, 100);
    const double shift = offset.wired() ? offset[n][0] : 0;
    double scale = 0;
    double reached = 0;
    // It is too soon to tell a spike from a shift, so both lie within.
    const double least_half = surprise > 2 * factor * errors_[0] ? 1.05 * surprise : 0;
    for (std::size_t k = 0; k < horizons_.size(); ++k) {
      const auto [first, last, learned] = horizons_[k];
      scale = scale_of(k, scale, std::exchange(reached, static_cast<double>(learned)));
      const double doubt = 1 + (0.55 * std::sqrt(reached) / seen_);
      for (std::size_t h = first; h <= last; ++h) {
        const double half =
            std::max(factor * doubt * scale * std::sqrt((static_cast<double>(h) + gap_) / reached),
                     least_half);
        const double centre = out[n][h - 1] = std::max(forecast[n][h - 1] + shift, floor_);
        lower[n][h - 1] = std::max(centre - half, floor_);
        upper[n][h - 1] = centre + half;
      }
      const std::span<double> record = horizons_.record(k);
      record[0] = out[n][learned - 1];
      record[1] = scale;
      record[2] = std::sqrt(1 + (gap_ / reached));  // A forecast from within a gap reaches further.
    }
  }

  void state(Archive& archive) override {
    horizons_.state(archive);
    scores_.state(archive);
    archive("errors", errors_);
    archive("counts", counts_);
    archive("peaks", peaks_);
    archive("seen", seen_);
    archive("gap", gap_);
    archive("floor", floor_);
  }

  [[nodiscard]] views::View view() const override {
    return views::Forecast{&in, &out, &lower, &upper, level};
  }

 private:
  static constexpr std::size_t each_horizon = 4;

  void judge(double value) {
    seen_ += 1;
    scores_.fade(1 - (1 / std::min(1000.0, 2 + seen_)));
    for (std::size_t k = 0; k < horizons_.size(); ++k) {
      const std::span<const double> record = horizons_.record(k);
      if (is_missing(record[0])) continue;
      const double error = std::abs(value - record[0]) / record[2];
      const double scale = record[1];
      if (scale > 0 && seen_ > 6)
        scores_.add(error / scale, 1 / static_cast<double>(horizons_.size()));
      counts_[k] += 1;
      const double span = std::min(1 + (0.4 * (counts_[k] - 1)), 300.0);
      // One wild error must not widen the intervals for long.
      errors_[k] +=
          ((errors_[k] > 0 ? std::min(error, 20 * errors_[k]) : error) - errors_[k]) / span;
      // Nor must a wild first value, which there was no way to doubt.
      peaks_[k] = std::max(error, peaks_[k] / 2);
      if (counts_[k] < 50) errors_[k] = std::min(errors_[k], 30 * peaks_[k]);
    }
  }

  /// The mean error at a band's horizon. Where few have been seen, it leans on that of the band
  /// before, grown as a random walk's would be.
  [[nodiscard]] double scale_of(std::size_t k, double nearer_scale, double nearer) const {
    if (counts_[0] == 0) return missing;
    if (k == 0) return errors_[0];
    const auto horizon = static_cast<double>(horizons_[k].learned);
    const double trust = counts_[k] / (counts_[k] + (1.8 * horizon));
    const double grown =
        nearer_scale * std::lerp(std::sqrt(horizon / nearer), horizon / nearer, 0.3);
    return std::lerp(grown, errors_[k], trust);
  }

  Input in{this, "in", "The series; one channel."};
  Input forecast{this, "forecast", "A forecast of it."};
  Input offset{this, "offset", "What to add to that, as from `jumps`.", {.optional = true}};
  Output out{this, "out", "The forecast, but not below 0 if the series has never been.", forecast};
  Output lower{this, "lower", "The lower end of each interval; missing before the first error.",
               forecast};
  Output upper{this, "upper", "The upper end.", forecast};
  Number level{this,
               "level",
               "The share of the true values that should lie within.",
               {.preset = "0.95", .min = 0.01, .max = 0.999, .live = true}};

  Horizons horizons_;
  Scores scores_;
  std::vector<double> errors_;  ///< their mean size, for each band
  std::vector<double> peaks_;
  std::vector<double> counts_;
  double seen_ = 0;
  double gap_ = 0;
  double floor_ = 0;
};

const Registration<Intervals> registration{
    "intervals", "Forecasting",
    "Puts intervals round a forecast, from the errors that it has made at each horizon."};

}  // namespace
}  // namespace foreflow
