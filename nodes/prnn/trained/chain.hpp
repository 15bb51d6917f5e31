#pragma once

#include "nodes/prnn/trained/network.hpp"

namespace foreflow::dsp {

/// Scales the gains of the terms, so that weights of the usual size make a gentle correction.
inline constexpr float term_gain = 0.25F;

/// Every value in a network over a run of frames, row after row. Predicting and training both go
/// through `advance` and `read_out`, and the result for a frame does not depend on its run.
struct Chain {
  using Rows = AlignedVector<float>;

  Chain(const TrainedNetwork& network, std::size_t most_frames);

  /// Takes one module through `frames`, from its part of `state`, and updates that. The module
  /// before it must have been taken through them.
  void advance(std::size_t module, std::span<float> state);
  /// Fills `guesses`, once every module has advanced.
  void read_out();
  /// Backpropagation through time, as `Student::Pass::backward`. It uses up the values.
  void differentiate(std::span<const Guess> slopes, std::span<float> gradient);

  const TrainedNetwork* network;
  std::size_t frames = 0;
  const float* features = nullptr;

  Rows inputs;              ///< the features, compressed
  std::vector<Rows> gates;  ///< for each module, the sums that go into its activations

  Rows states;  ///< of all modules side by side; row 0 is from before the first frame
  Rows outputs;
  std::vector<Guess> guesses;
  // Only `differentiate` fills these.
  Rows state_slopes;
  Rows transposed;
};

}  // namespace foreflow::dsp
