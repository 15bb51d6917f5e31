#include "nodes/cern/normaliser.hpp"

#include "framework/learn/level-inl.h"

namespace foreflow::dsp {

struct Normaliser::Channel : HWY_NAMESPACE::Level<double> {};

Normaliser::Normaliser(std::size_t channels, double memory, double deviation)
    : channels_(channels, {HWY_NAMESPACE::Level<double>(memory)}),
      scaled_(channels),
      deviation_(deviation) {}

Normaliser::~Normaliser() = default;

std::span<const double> Normaliser::operator()(std::span<const double> frame) {
  for (std::size_t c = 0; c < frame.size(); ++c) {
    Channel& level = channels_[c];
    level.update(frame[c]);
    scaled_[c] = (frame[c] - level.mean()) * deviation_ * std::sqrt(level.inverse_power());
  }
  return scaled_;
}

void Normaliser::state(Archive& archive) {
  archive.parts("level", channels_);
}

}  // namespace foreflow::dsp
