#pragma once

#include <algorithm>

#include "framework/base/archive.hpp"

namespace foreflow::dsp {

/// How much of a correction to apply: the share that would have been best of late, by least
/// squares. Where the corrections are only noise, it falls to 0.
class Trust {
 public:
  /// `memory` is in frames.
  explicit Trust(double memory) : rate_(1 / memory) {}
  [[nodiscard]] double share() const { return share_; }

  void learn(double error, double correction) {
    // Loud passages count for more than quiet ones, but not for ever.
    power_ += ((error * error) + (correction * correction) - power_) * (10 * rate_);
    const double weight = correction / (power_ + 1e-120);
    agreement_ += ((weight * error) - agreement_) * rate_;
    energy_ += ((weight * correction) - energy_) * rate_;
    error_power_ += ((error * error) - error_power_) * quick_rate;
    correction_power_ += ((correction * correction) - correction_power_) * quick_rate;
    share_ = best_share();
  }

  void state(Archive& archive) {
    archive("trust_power", power_);
    archive("trust_agreement", agreement_);
    archive("trust_energy", energy_);
    archive("trust_error_power", error_power_);
    archive("trust_correction_power", correction_power_);
    share_ = best_share();
  }

 private:
  /// Corrections of this part of the error's power are as much evidence as the trust that it starts
  /// with.
  static constexpr double prior = 0.002;
  static constexpr double quick_rate = 1.0 / 100;

  [[nodiscard]] double best_share() const {
    // A correction cannot be right if it is larger than the errors.
    const double most = std::min(1.2, (error_power_ + 1e-120) / (correction_power_ + 1e-120));
    return std::clamp((agreement_ + prior) / (energy_ + prior), 0.0, most);
  }

  double rate_;
  double power_ = 0;
  double agreement_ = 0;
  double energy_ = 0;
  double error_power_ = 0;
  double correction_power_ = 0;
  double share_ = 1;
};

}  // namespace foreflow::dsp
