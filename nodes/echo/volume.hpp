#pragma once

#include "nodes/echo/geometry.hpp"
#include "nodes/echo/kernels.hpp"

namespace foreflow::dsp::echo {

/// Notices when the whole estimate is too loud or too quiet, as after a turn of the volume knob, or
/// when the old path is gone. One number is learned much sooner than thousands of weights.
class Volume {
 public:
  explicit Volume(const Geometry& geometry) : weighted_(2 * geometry.block) {}

  /// Takes a block. Returns what to multiply the weights by.
  float follow(const Bins& estimate, const Bins& error, const Reals& precision) {
    weigh(estimate, precision, weighted_);
    pull_ = (kept * pull_) + inner(weighted_, error);
    information_ = (kept * information_) + (inner(weighted_, estimate) / 2);
    const double excess = (pull_ * pull_) - (chance * information_);
    if (!std::isfinite(excess)) pull_ = information_ = 0;
    if (excess <= 0 || information_ == 0) return 1;
    const double misfit = std::min(std::sqrt(excess) / information_, 1.0);
    return static_cast<float>(1 + (step * std::copysign(misfit, pull_)));
  }

  void state(Archive& archive) {
    archive("pull", pull_);
    archive("information", information_);
  }

 private:
  // These were searched. `chance` is the squared misfit, in variances, that is put down to noise.
  static constexpr double kept = 0.4;
  static constexpr double chance = 10;
  static constexpr double step = 0.6;

  Bins weighted_;
  double pull_ = 0;
  double information_ = 0;
};

}  // namespace foreflow::dsp::echo
