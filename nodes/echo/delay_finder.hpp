#pragma once

#include <optional>

#include "framework/simd/spectrum.hpp"

namespace foreflow::dsp {

/// Finds by how much one signal follows another, from their whitened cross-correlation.
class DelayFinder {
 public:
  DelayFinder();
  void add(double cause, double effect);
  /// In frames; negative if the effect comes first. Nothing if no lag stands out.
  [[nodiscard]] std::optional<std::ptrdiff_t> delay();

 private:
  static constexpr std::size_t size = 16384;
  using Bins = std::vector<std::complex<double>>;

  void add_block(Bins& cross);

  Spectrum spectrum_{size};
  std::vector<double> causes_;
  std::vector<double> effects_;
  Bins cause_bins_ = Bins((size / 2) + 1);
  Bins cross_ = cause_bins_;
};

}  // namespace foreflow::dsp
