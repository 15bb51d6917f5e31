#pragma once

#include "framework/learn/model.hpp"

namespace foreflow::dsp {

enum class Activation : std::uint8_t { tanh, logistic };

/// A pipelined recurrent neural network. With one module, `lag` and an upstream, it is one link of
/// a chain whose links learn separately.
struct PrnnShape {
  std::size_t modules = 1;
  std::size_t neurons = 1;
  std::size_t order = 1;
  double emphasis = 1;
  Activation activation = Activation::tanh;
  double slope = 1;
  double memory = 0;     ///< of the level tracker, in frames; 0 for no scaling
  double amplitude = 1;  ///< the standard deviation to which the signal is scaled
  std::vector<double> weights{};
  std::size_t lag = 0;
  bool has_upstream = false;
  std::size_t pretrain_samples = 0;
  std::size_t pretrain_epochs = 0;
  double pretrain_rate = 0;

  /// Weights per neuron: the taps, the bias and the feedback.
  [[nodiscard]] std::size_t columns() const { return order + 1 + neurons; }
  /// How many past samples the modules see between them.
  [[nodiscard]] std::size_t span() const { return order + modules - 1; }
  [[nodiscard]] bool scaled() const { return memory != 0; }
};

Model make_prnn(Channels channels, const PrnnShape& shape, const Training& training);

}  // namespace foreflow::dsp
