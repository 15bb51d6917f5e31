#pragma once

#include "framework/learn/model.hpp"

namespace foreflow::dsp {

struct LatticeShape {
  std::size_t order;  ///< a multiple of 8
  double memory;
};

/// The reference is `Streams::upstream`.
Model make_lattice(Channels channels, const LatticeShape& shape);

}  // namespace foreflow::dsp
