#pragma once

#include "framework/learn/model.hpp"

namespace foreflow::dsp {

/// Predicts each channel, or what a base prediction leaves of it, from its own past.
struct KalmanShape {
  std::size_t order;
  double error_memory;  ///< in frames; 0 takes the power of what is predicted instead
};

Model make_kalman(Channels channels, const KalmanShape& shape, const Training& training);

}  // namespace foreflow::dsp
