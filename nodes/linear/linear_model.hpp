#pragma once

#include "framework/learn/model.hpp"

namespace foreflow::dsp {

/// Where lanes stop paying for a transversal filter.
constexpr std::size_t most_taps_in_lanes(Rule rule) {
  return rule == Rule::gauss_newton ? 40 : 128;
}

/// A transversal filter.
struct LinearShape {
  std::size_t order = 0;
  std::size_t inputs = 1;
  bool has_target = false;  ///< if not, each input is predicted from its own past
  double memory = 0;        ///< of the level tracker, in frames; 0 for no scaling
  double mean_memory = 0;   ///< if its mean is to be steadier than that
  std::vector<double> weights{};
  std::size_t projections = 0;  ///< for affine projection
  double adaptation = 0;        ///< for GNGD

  [[nodiscard]] std::size_t taps() const { return has_target ? order * inputs : order; }
};

Model make_linear(Channels channels, const LinearShape& shape, const Training& training);

// Two relatives of `Rule::nsg` that exist for transversal filters only.
Model make_affine_projection(Channels channels, const LinearShape& shape, const Training& training);
Model make_gngd(Channels channels, const LinearShape& shape, const Training& training);

}  // namespace foreflow::dsp
