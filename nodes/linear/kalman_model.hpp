#pragma once

#include "framework/learn/model.hpp"

// Two models that weigh each error by the inverse of its expected power, as a Kalman filter does.
// `error_memory` is in frames; 0 takes the power of what is predicted instead.
namespace foreflow::dsp {

/// Predicts each channel, or what a base prediction leaves of it, from its own past.
struct KalmanShape {
  std::size_t order;
  std::size_t channels;
  bool has_base;
  double error_memory;
};

std::unique_ptr<Model> make_kalman(const KalmanShape& shape, const Training& training);

/// Corrects the first of several predictions.
struct StackShape {
  std::size_t predictions;
  std::size_t recalled;
  double error_memory;

  [[nodiscard]] std::size_t regressors() const { return predictions - 1 + (2 * recalled); }
};

std::unique_ptr<Model> make_stack(const StackShape& shape, const Training& training);

}  // namespace foreflow::dsp
