#pragma once

#include "framework/base/aligned.hpp"
#include "framework/learn/model.hpp"

namespace foreflow::dsp {

/// Attention over a signal's past. Lengths are in frames.
struct MatchShape {
  std::size_t shortest;  ///< at least 6, which interpolation needs
  std::size_t longest;
  std::size_t phases;  ///< lags per frame
  double window;
  double level_memory;
  std::size_t sharpness;  ///< a power of two
  double threshold;
  bool keyed_on_signal;

  /// Rounded up to whole vectors.
  [[nodiscard]] std::size_t lags() const { return round_up((longest - shortest) * phases, 8); }
};

/// Its weights are the leaky correlations at each lag.
Model make_match(Channels channels, const MatchShape& shape);

}  // namespace foreflow::dsp
