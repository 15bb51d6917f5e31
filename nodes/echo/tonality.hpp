#pragma once

#include "nodes/echo/reference.hpp"

namespace foreflow::dsp::echo {

/// Tells whether the inputs have lately been a few tones, such as a hum, a sweep or a siren. It
/// counts the bins that share a block's power, by the participation ratio (sum p)^2 / sum p^2.
class Tonality {
 public:
  explicit Tonality(const Geometry& geometry) : powers_(Bins(2 * geometry.block).size()) {}

  /// Takes the block that has just ended.
  void add(std::span<const Reference> inputs) {
    std::ranges::fill(powers_, 0);
    double energy = 0;
    for (const Reference& input : inputs) {
      const Bins& bins = input.spectra[1];
      const float* real = bins.real();
      const float* imag = bins.imag();
      for (std::size_t k = 0; k < powers_.size(); ++k)
        powers_[k] += (real[k] * real[k]) + (imag[k] * imag[k]);
      energy += inner(bins, bins);
    }
    const double squares = dot(powers_.data(), powers_.data(), powers_.size());
    if (!std::isnormal(squares)) return;
    level_ += (energy - level_) / memory;
    const double activity = std::min(energy / (pause * level_), 1.0);
    blocks_ = std::min(blocks_ + activity, memory);
    bins_ += activity * ((energy * energy / squares) - bins_) / blocks_;
  }

  /// From 0, for speech, noise or no sound yet, to 1.
  [[nodiscard]] float value() const {
    return bins_ > 0 ? static_cast<float>(std::clamp((many - bins_) / (many - few), 0.0, 1.0)) : 0;
  }

  void state(Archive& archive) {
    archive("level", level_);
    archive("blocks", blocks_);
    archive("bins", bins_);
  }

 private:
  /// One tone fills up to 3 bins, and a siren with four partials 6. Speech averages 10 to 30.
  static constexpr double few = 6;
  static constexpr double many = 9;
  /// In blocks: half a second, which is longer than a vowel.
  static constexpr double memory = 32;
  /// Below this part of the mean energy a block counts for less, as the hiss between beeps should.
  static constexpr double pause = 0.1;

  double level_ = 0;
  double blocks_ = 0;
  double bins_ = 0;
  Reals powers_;  ///< room to work in
};

}  // namespace foreflow::dsp::echo
