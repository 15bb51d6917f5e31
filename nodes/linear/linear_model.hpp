#pragma once

#include "framework/learn/model.hpp"

namespace foreflow::dsp {

/// A transversal filter.
struct LinearShape {
  std::size_t order = 0;
  std::size_t inputs = 1;
  std::size_t targets = 0;  ///< 0: each input is predicted from its own past
  double memory = 0;        ///< of the level tracker, in frames; 0 for no scaling
  double mean_memory = 0;   ///< if its mean is to be steadier than that
  std::vector<double> weights{};
  std::size_t projections = 0;  ///< for affine projection
  double adaptation = 0;        ///< for GNGD

  [[nodiscard]] std::size_t taps() const { return targets == 0 ? order : order * inputs; }
  [[nodiscard]] std::size_t outputs() const { return targets == 0 ? inputs : targets; }
};

std::unique_ptr<Model> make_linear(const LinearShape& shape, const Training& training);

// Two relatives of `Rule::nsg` that exist for transversal filters only.
std::unique_ptr<Model> make_affine_projection(const LinearShape& shape, const Training& training);
std::unique_ptr<Model> make_gngd(const LinearShape& shape, const Training& training);

}  // namespace foreflow::dsp
