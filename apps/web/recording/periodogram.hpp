#pragma once

#include "apps/web/packed.hpp"
#include "framework/simd/spectrum.hpp"

namespace foreflow::web {

/// A signal's mean power at each frequency, by Welch's method.
class Periodogram {
 public:
  static constexpr std::size_t window = 512;
  static constexpr std::size_t hop = window / 2;

  /// Adds a window. One with nothing but gaps does not count.
  void add(std::span<const double> samples);
  /// In dB about a variance of 1, from the first bin above 0 Hz. The last `fresh` samples of the
  /// window `last` have not been added; if none has, it may be short.
  [[nodiscard]] Json json(std::span<const double> last, std::size_t fresh,
                          std::size_t most_points) const;

 private:
  std::vector<double> power_ = std::vector<double>(hop + 1);
  double windows_ = 0;
};

}  // namespace foreflow::web
