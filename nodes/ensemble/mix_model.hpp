#pragma once

#include "framework/learn/model.hpp"

namespace foreflow::dsp {

/// An average of predictions, each weighted by its recent error power to the power -`sharpness`.
struct MixShape {
  std::size_t predictions;
  double memory;
  std::size_t sharpness;
};

/// Of `training`, only `frozen` matters.
std::unique_ptr<Model> make_mix(const MixShape& shape, const Training& training);

}  // namespace foreflow::dsp
