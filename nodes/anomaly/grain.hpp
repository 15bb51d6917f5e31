#pragma once

#include "framework/learn/extent.hpp"
#include "framework/node/port.hpp"

namespace foreflow {

/// How small a change in a series can mean anything, given its rounding and its gaps.
class Grain {
 public:
  Grain() = default;
  explicit Grain(std::size_t memory) : extent_(memory / 2) {}

  /// Returns whether a gap has just ended that is long for this series.
  bool add(double value) {
    if (is_missing(value)) {
      gap_ += 1;
      return false;
    }
    const bool was_long = is_in_long_gap();
    usual_gap_ += (std::min(std::exchange(gap_, 0), 10 + (4 * usual_gap_)) - usual_gap_) / 20;
    extent_.add(last_);
    const double step = std::abs(value - std::exchange(last_, value));
    rests_ += step == 0 ? 1 : 0;
    if (!(step > 0)) return was_long;
    usual_step_ +=
        (std::min(step, usual_step_ > 0 ? 10 * usual_step_ : 0.01 * step) - usual_step_) / 20;
    if (step < 0.99 * least_step_) repeats_ = 0;
    least_step_ = std::min(least_step_, step);
    repeats_ += step < 1.01 * least_step_ ? 1 : 0;
    return was_long;
  }

  [[nodiscard]] bool is_in_long_gap() const { return gap_ >= 4 * (1 + std::floor(usual_gap_)); }
  /// Of the values before the last.
  [[nodiscard]] double range() const { return std::max(0.0, extent_.high() - extent_.low()); }

  /// For a mean over `window` frames. Without noise, errors are all rounding; and a last digit that
  /// has flickered a few times will do so again.
  [[nodiscard]] double floor(double window) const {
    const double digit = rests_ > 0 && repeats_ > 4 ? 1.2 * least_step_ / std::sqrt(window) : 0;
    const double precision = std::fmax(1e-13 * std::abs(last_), 1e-100);
    return std::max({digit, std::min(2e-4 * range(), 2e-3 * usual_step_), precision});
  }

  void state(Archive& archive) {
    archive.part("extent", extent_);
    archive("last", last_);
    archive("gap", gap_);
    archive("usual_gap", usual_gap_);
    archive("usual_step", usual_step_);
    archive("least_step", least_step_);
    archive("repeats", repeats_);
    archive("rests", rests_);
  }

 private:
  dsp::Extent extent_;
  double last_ = missing;
  double gap_ = 0;
  double usual_gap_ = 0;
  double usual_step_ = 0;
  double least_step_ = HUGE_VAL;
  double repeats_ = 0;  ///< of the least step
  double rests_ = 0;    ///< steps of nothing, without which the least step is no digit
};

}  // namespace foreflow
