#pragma once

#include <array>

#include "nodes/forecast/horizons.hpp"

namespace foreflow {

/// Weighs rival forecasters, at each horizon, by the absolute errors that they have made. It is
/// the weighting of Bates and Granger, "The Combination of Forecasts", 1969, made sharper as the
/// evidence grows. Its constants were searched on the tuning series of docs/forecasting.md.
class Jury {
 public:
  /// Rivals come in rows of this many, so that sums have one order and still fill a vector.
  static constexpr std::size_t lanes = 8;
  using Row = std::array<double, lanes>;

  /// How much it counts to have done worse than the best: at the horizon itself, at all horizons,
  /// and at the first.
  struct Severity {
    double own;
    double all;
    double first;
  };

  Jury() = default;
  Jury(std::size_t ahead, std::size_t each, std::size_t most_rivals);

  void restart(std::size_t rivals);
  [[nodiscard]] const Horizons& horizons() const { return horizons_; }

  /// Begins a frame, and scores the forecasts of it. Errors fade over `memory` frames.
  void judge(double truth, double memory);
  /// Where this frame's forecasts for a band go. They are not judged if the first is missing.
  std::span<double> forecasts(std::size_t k) { return horizons_.record(k); }
  /// Call once in a frame, before `weights`.
  void deliberate(const Severity& severity);
  /// They add up to 1.
  std::span<const double> weights(std::size_t k, std::span<const double> priors);

  void state(Archive& archive);

 private:
  Horizons horizons_;
  std::size_t rivals_ = 0;
  std::vector<double> losses_;  ///< band after band
  std::vector<double> counts_;
  std::vector<double> own_scales_;  ///< from a loss's excess to its penalty
  std::vector<double> least_losses_;
  std::vector<double> shared_penalties_;
  std::vector<double> weights_;
};

inline double sum_of(const Jury::Row& row) {
  return ((row[0] + row[1]) + (row[2] + row[3])) + ((row[4] + row[5]) + (row[6] + row[7]));
}

}  // namespace foreflow
