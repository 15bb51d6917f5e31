#pragma once

#include "framework/learn/model.hpp"

// Two models that make one prediction of a single channel out of several.
namespace foreflow::dsp {

/// An average of predictions, each weighted by its recent error power to the power -`sharpness`.
struct MixShape {
  std::size_t predictions;
  double memory;
  std::size_t sharpness;
};

Model make_mix(Channels channels, const MixShape& shape);

/// Corrects the first prediction.
struct StackShape {
  std::size_t predictions;
  std::size_t recalled;
  double error_memory;  ///< in frames; 0 takes the power of what is predicted instead

  [[nodiscard]] std::size_t regressors() const { return predictions - 1 + (2 * recalled); }
};

Model make_stack(Channels channels, const StackShape& shape, const Training& training);

}  // namespace foreflow::dsp
