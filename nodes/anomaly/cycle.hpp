#pragma once

#include "framework/learn/ring.hpp"

namespace foreflow {

/// Tells whether a series is only going through a clean cycle once more.
///
/// Unless its period is a whole number of frames, such a cycle never repeats exactly. Its corners
/// and edges then keep setting new records for a predictor's error, and none of them is news.
class Cycle {
 public:
  Cycle() = default;
  /// It can find periods of up to nearly half of `memory`.
  explicit Cycle(std::size_t memory) : past_(memory), in_order_(memory), room_(memory) {}

  void add(double value);
  /// Whether the last frames follow the two cycles before them, with no frame standing out.
  /// It searches the whole memory, so ask only when something seems amiss. A frame that does stand
  /// out is replaced by what the cycle would have had.
  [[nodiscard]] bool repeats();

  void state(Archive& archive);

 private:
  dsp::Ring past_;
  std::vector<double> in_order_;
  std::vector<double> room_;
  std::size_t lag_ = 0;    ///< at which the frame before this one was found to repeat, or else 0
  std::size_t found_ = 0;  ///< likewise for this frame
};

}  // namespace foreflow
