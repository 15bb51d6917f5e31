#pragma once

#include "framework/learn/model.hpp"

namespace foreflow::dsp {

/// The output layer of a CERN: for each target, a weighted sum of features and of its own past.
struct CombinerShape {
  /// For each feature, whether it is of unit level already.
  std::vector<bool> normalised;
  /// For each target, how many past outputs are fed back.
  std::vector<std::size_t> feedback;
  double memory = 0;  ///< of the level tracker, in frames; 0 for no scaling
};

Model make_iir_combiner(Channels channels, const CombinerShape& shape, const Training& training);

}  // namespace foreflow::dsp
