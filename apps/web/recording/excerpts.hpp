#pragma once

#include "apps/web/packed.hpp"

namespace foreflow::web {

/// A signal's own samples: all of them while they fit, and then evenly spread excerpts. Whatever
/// one signal keeps, another with more room keeps too.
class Excerpts {
 public:
  /// Excerpts begin at the multiples of this.
  static constexpr std::size_t length = 512;

  struct Excerpt {
    std::size_t first;
    std::vector<double> samples;
  };

  void allow(std::size_t samples) { most_ = std::max<std::size_t>(samples / length, 2); }
  /// The samples follow on from the last call, and lie within one excerpt.
  void add(std::size_t frame, std::span<const double> samples);
  /// As many as fit in `bytes`, beginning with the signal's `end`.
  [[nodiscard]] Json json(const Excerpt& end, std::size_t bytes, bool exact) const;

 private:
  [[nodiscard]] bool keeps(std::size_t frame) const { return frame / length % stride_ == 0; }

  std::size_t most_ = 2;
  std::size_t stride_ = 1;
  std::vector<Excerpt> kept_;
};

}  // namespace foreflow::web
