#pragma once

#include <algorithm>

#include "framework/base/archive.hpp"

namespace foreflow::dsp::echo {

/// The target's power over an input's, while that input is active. No path has more gain than that,
/// so it serves as the filter's prior, and frees the filter of both signals' levels.
class Coupling {
 public:
  /// Takes the energies of a block.
  void add(double input, double target) {
    if (input == 0 || target == 0) return;
    const double activity = input_ > 0 ? std::min(input * blocks_ / input_, 1.0) : 1;
    const double kept = 1 - (activity / memory);
    const auto gather = [&](double& sum, double more) {
      sum = sum > 0 ? std::min((kept * sum) + (activity * more), steepest_rise * sum) : more;
    };
    gather(input_, input);
    gather(target_, target);
    blocks_ = (kept * blocks_) + activity;
  }

  /// 0 until both have made a sound.
  [[nodiscard]] double gain() const { return input_ > 0 ? target_ / input_ : 0; }

  void state(Archive& archive) {
    archive("input", input_);
    archive("target", target_);
    archive("blocks", blocks_);
  }

 private:
  /// In active blocks: about three seconds, or several words.
  static constexpr double memory = 200;
  /// Or else one click would be remembered for minutes.
  static constexpr double steepest_rise = 10;

  double input_ = 0;
  double target_ = 0;
  double blocks_ = 0;
};

}  // namespace foreflow::dsp::echo
