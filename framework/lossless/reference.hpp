#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace foreflow::lossless {

/// The earlier channel that a channel is predicted with.
struct Reference {
  /// Sound travels about 4 m in so many frames at 44.1 kHz.
  static constexpr std::ptrdiff_t most_shift = 512;

  std::size_t distance = 0;  ///< how many channels before; 0 for none
  std::ptrdiff_t shift = 0;  ///< its frame n + shift is the one most like frame n
};

/// `earlier` are as long as `samples`, and the nearest comes first.
Reference best_reference(std::span<const double> samples,
                         const std::vector<std::span<const double>>& earlier);

}  // namespace foreflow::lossless
