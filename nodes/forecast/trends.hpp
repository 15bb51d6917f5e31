#pragma once

#include "nodes/forecast/jury.hpp"

namespace foreflow {

/// Exponential smoothers of one series without seasons, with eight speeds for each of four trends:
/// none; half of the series' overall slope, which is the Theta method (Assimakopoulos and
/// Nikolopoulos, 2000); all of it; and a damped local slope (Gardner and McKenzie, 1985).
class Trends {
 public:
  static constexpr std::size_t kinds = 4;
  static constexpr std::size_t count = kinds * Jury::lanes;

  /// A weighted sum of the smoothers. Its forecast for h frames on is
  /// level + h * slope + reach(h) * local_slope.
  struct Line {
    double level;
    double slope;
    double local_slope;
  };
  /// How far a damped slope carries in one more frame.
  static double reach_after(double reach) { return damping * (1 + reach); }
  static double prior(std::size_t smoother) {
    constexpr std::array<double, kinds> of_kind{1, 1, 0.55, 1};
    const bool is_random_walk = speeds.at(smoother % Jury::lanes) == 1;
    return of_kind.at(smoother / Jury::lanes) * (is_random_walk ? 6 : 1);
  }

  /// Moves on by one frame. The `weight` of the value is up to 1. A missing one leaves each
  /// smoother on its course.
  void update(double value, double weight, double memory) {
    const bool known = !is_missing(value);
    // An outlier moves only the random walks in full (Gelper, Fried and Croux, 2010).
    const double bound = seen_ > 8 ? 6 * usual_error_ : HUGE_VAL;
    if (known) {
      const double error = seen_ > 0 ? value - levels_[typical] : 0;
      seen_ += weight;
      usual_error_ += (std::abs(error) - usual_error_) * weight / std::min(seen_, 30.0);
      fit_slope(value - error + std::clamp(error, -bound, bound), weight, memory);
    }
    centre_ -= 1;
    const std::array<double, kinds> drifts = this->drifts();
    for (double& slope : local_slopes_) slope *= damping;
    for (std::size_t kind = 0; kind < kinds; ++kind) {
      for (std::size_t j = 0; j < Jury::lanes; ++j) {
        double& level = levels_[(kind * Jury::lanes) + j];
        level += drifts[kind] + (kind == local ? local_slopes_[j] : 0);
        if (!known) continue;
        const double error =
            speeds[j] == 1 ? value - level : std::clamp(value - level, -bound, bound);
        const double change = weight * std::max(speeds[j], 1 / seen_) * error;
        level += change;
        if (kind == local && seen_ > 1) local_slopes_[j] += slope_speed * change;
      }
    }
  }

  /// Each smoother's forecast, times `factor` plus `offset`.
  void forecast(double h, double reach, double factor, double offset, double* __restrict to) const {
    const std::array<double, kinds> drifts = this->drifts();
    for (std::size_t kind = 0; kind < kinds; ++kind) {
      const double local_reach = kind == local ? reach : 0;
#pragma GCC unroll 1
      for (std::size_t j = 0; j < Jury::lanes; ++j) {
        const std::size_t i = (kind * Jury::lanes) + j;
        to[i] = ((levels_[i] + (h * drifts[kind]) + (local_reach * local_slopes_[j])) * factor) +
                offset;
      }
    }
  }

  /// Levels are taken from `origin`, so that a constant comes out exactly. Returns the sum of the
  /// weights too.
  [[nodiscard]] std::pair<Line, double> weighted(const double* weights, double origin) const {
    const std::array<double, kinds> drifts = this->drifts();
    Jury::Row level{};
    Jury::Row slope{};
    Jury::Row local_slope{};
    Jury::Row total{};
#pragma GCC unroll 1
    for (std::size_t j = 0; j < Jury::lanes; ++j) {
      for (std::size_t kind = 0; kind < kinds; ++kind) {
        const std::size_t i = (kind * Jury::lanes) + j;
        level[j] += weights[i] * (levels_[i] - origin);
        slope[j] += weights[i] * drifts[kind];
        total[j] += weights[i];
      }
      local_slope[j] = weights[(local * Jury::lanes) + j] * local_slopes_[j];
    }
    return {{sum_of(level), sum_of(slope), sum_of(local_slope)}, sum_of(total)};
  }

  void state(Archive& archive) {
    archive("levels", levels_);
    archive("local_slopes", local_slopes_);
    archive("seen", seen_);
    archive("usual_error", usual_error_);
    archive("weight", weight_);
    archive("centre", centre_);
    archive("mean", mean_);
    archive("spread", spread_);
    archive("covariance", covariance_);
  }

 private:
  static constexpr std::size_t local = 3;
  static constexpr std::size_t typical =
      (2 * Jury::lanes) + 5;  // the smoother whose errors set the bound
  // These and the priors were searched on the tuning series of docs/forecasting.md.
  static constexpr double damping = 0.9;
  static constexpr double slope_speed = 0.15;
  static constexpr Jury::Row speeds{0.01, 0.05, 0.12, 0.22, 0.36, 0.55, 0.78, 1};

  /// Least squares with forgetting, in Welford's form. Time is counted from the present frame.
  void fit_slope(double value, double weight, double memory) {
    const double kept = 1 - (1 / memory);
    weight_ = (kept * weight_) + weight;
    const double distance = -centre_;
    centre_ += distance * weight / weight_;
    mean_ += (value - mean_) * weight / weight_;
    spread_ = (kept * spread_) - (weight * distance * centre_);
    covariance_ = (kept * covariance_) + (weight * distance * (value - mean_));
  }

  [[nodiscard]] std::array<double, kinds> drifts() const {
    const double slope = spread_ > 0 ? covariance_ / spread_ : 0;
    return {0, 0.5 * slope, slope, 0.35 * slope};
  }

  std::array<double, count> levels_{};
  Jury::Row local_slopes_{};
  double seen_ = 0;
  double usual_error_ = 0;
  double weight_ = 0;
  double centre_ = 0;
  double mean_ = 0;
  double spread_ = 0;
  double covariance_ = 0;
};

}  // namespace foreflow
