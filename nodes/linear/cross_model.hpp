#pragma once

#include "framework/learn/model.hpp"

namespace foreflow::dsp {

inline constexpr std::size_t cross_weights = 40;

/// Corrects a prediction by a Kalman filter on the past of the target and of one other signal.
struct CrossShape {
  std::size_t others;
  std::size_t reach;    ///< the longest delay that is looked for, in frames
  double error_memory;  ///< as for `Precision`
};

Model make_cross(const CrossShape& shape, const Training& training);

}  // namespace foreflow::dsp
