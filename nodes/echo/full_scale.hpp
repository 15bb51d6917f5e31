#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "framework/base/archive.hpp"

namespace foreflow::dsp::echo {

/// Brings a signal of any offset and level into the range where single precision serves. The offset
/// and the unit, a power of two, change seldom, and only between blocks.
class FullScale {
 public:
  /// A mean of less than `tolerance` standard deviations is no offset.
  explicit FullScale(double tolerance) : tolerance_(tolerance) {}

  /// A missing sample gives 0, as does any before the first sound.
  [[nodiscard]] float operator()(double sample) const {
    const double scaled = (sample - offset_) * gain_;
    return std::isnan(scaled) ? 0 : static_cast<float>(std::clamp(scaled, -headroom, headroom));
  }

  /// Takes in a block. Returns the factor by which that has changed `gain`, unless that was 0.
  double update(std::span<const double> block);

  [[nodiscard]] double gain() const { return gain_; }
  /// How far the last block strayed from the offset.
  [[nodiscard]] double peak() const { return peak_; }

  void state(Archive& archive);

 private:
  static constexpr double headroom = 256;

  void follow_offset(double count, double sum, double squares);

  double tolerance_;
  double offset_ = 0;
  double gain_ = 0;
  double peak_ = 0;
  double tenure_ =
      0;  ///< blocks for which the unit was right, less those for which it was too large
  double count_ = 0;
  double mean_ = 0;
  double variance_ = 0;
};

}  // namespace foreflow::dsp::echo
