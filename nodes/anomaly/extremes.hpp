#pragma once

#include <cmath>

#include "nodes/anomaly/ranked_ring.hpp"

namespace foreflow {

/// How high a measure has lately gone, from the maxima of blocks of it, as in extreme value theory
/// (Gumbel, 1958). Its constants were searched on the tuning files of docs/anomalies.md, and on
/// white noise.
class Extremes {
 public:
  static constexpr std::size_t block = 32;

  Extremes() = default;
  /// The arguments are those of the node `unusual`.
  Extremes(std::size_t memory, std::size_t window, double margin, std::size_t rank);

  void add(double value);
  /// How far `value` is above the usual one, over how far is unusual, which is at least `floor`.
  [[nodiscard]] double score(double value, double floor) const;

  void state(Archive& archive);

 private:
  void summarise();
  [[nodiscard]] double early_score(double value, double floor) const;

  double window_ = 1;
  double margin_ = 1;
  std::size_t rank_ = 1;
  RankedRing maxima_;
  RankedRing means_;
  double maximum_ = -HUGE_VAL;  ///< of the present block
  double sum_ = 0;
  std::size_t count_ = 0;

  // These follow from the blocks. All but the first are distances above it.
  double usual_ = 0;
  double record_ = 0;
  double credible_ = 0;  ///< A record above this was itself an anomaly, and sets no standard.
  double chance_ = 0;    ///< what Gaussian noise could reach
};

}  // namespace foreflow
