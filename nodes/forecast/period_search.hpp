#pragma once

#include <memory>

#include "framework/learn/ring.hpp"

namespace foreflow {

/// How much evidence a series gives for each period: the amount by which the periodogram of its
/// changes stands above its own background, summed over the period's harmonics.
class PeriodSearch {
 public:
  explicit PeriodSearch(std::size_t most_values);
  PeriodSearch(const PeriodSearch&) = delete;
  PeriodSearch& operator=(const PeriodSearch&) = delete;
  ~PeriodSearch();

  /// The series may have gaps.
  void examine(const dsp::Ring& series);
  /// Seldom above 2 for a period that the series lacks.
  [[nodiscard]] double evidence(std::size_t period) const { return evidence(period, period); }
  /// Against the background of a `neighbour`, so that the two can be compared closely.
  [[nodiscard]] double evidence(std::size_t period, std::size_t neighbour) const;

  /// Whether the series has a cycle of `period` that is as large as that of `part`, and no noise.
  [[nodiscard]] bool outweighs(std::size_t period, std::size_t part) const;

 private:
  struct Transform;

  bool take_changes(const dsp::Ring& series, std::size_t size);
  void find_background(double bins_per_line);
  /// The value that `rank` others are below.
  double ranked(std::span<const double> values, std::size_t rank);
  [[nodiscard]] double height_at(double bin) const;

  std::unique_ptr<Transform> transform_;
  std::vector<double> changes_;
  std::vector<double> heights_;  ///< by frequency, from 0 to half the rate
  std::vector<double> background_;
  std::vector<double> sorted_;
};

}  // namespace foreflow
