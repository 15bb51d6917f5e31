#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "framework/base/archive.hpp"

namespace foreflow {

/// The distribution of errors in units of their scale. It is a mixture of fixed shapes about 0,
/// whose weights are learned by online expectation-maximisation (Cappé and Moulines, 2009).
class ErrorShape {
 public:
  static constexpr std::size_t shapes = 8;
  /// Distributions are tabulated at 16 points to each octave of 1 + |error|, and straight between.
  static constexpr std::size_t points = (16 * 12) + 2;
  using PerShape = std::array<double, shapes>;

  ErrorShape();

  /// The probability of an error below this one, which may be infinite.
  [[nodiscard]] double below(double error) const {
    const auto [point, fraction] = locate(error);
    const double tail = tails_[point] + (fraction * (tails_[point + 1] - tails_[point]));
    return 0.5 + std::copysign(0.5 - tail, error);
  }

  /// The inverse of that.
  [[nodiscard]] double quantile(double probability) const;

  /// An error lay between these two. `weight`, from 0 to 1, is how much that counts.
  void learn(double low, double high, double weight);

  void state(Archive& archive);

 private:
  struct Place {
    std::size_t point;
    double fraction;  ///< of the way to the next
  };

  /// The exponent and the first four bits of a double count sixteenths of octaves.
  static Place locate(double error) {
    const std::int64_t bits = std::bit_cast<std::int64_t>(std::min(0x1p12, 1 + std::abs(error))) -
                              std::bit_cast<std::int64_t>(1.0);
    return {static_cast<std::size_t>(bits >> 48),
            static_cast<double>(bits & ((std::int64_t{1} << 48) - 1)) * 0x1p-48};
  }

  static PerShape each_below(double error);
  void tabulate();

  PerShape weights_;
  std::array<double, points> tails_{};  ///< the probability of an error above each point
  double age_ = 0;
  std::size_t stale_ = 0;  ///< errors learned since the table was made
};

}  // namespace foreflow
