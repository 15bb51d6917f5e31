#if defined(FOREFLOW_LEARN_LEVEL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_LEARN_LEVEL_INL_H
#undef FOREFLOW_LEARN_LEVEL_INL_H
#else
#define FOREFLOW_LEARN_LEVEL_INL_H
#endif

#include "framework/learn/model.hpp"
#include "framework/simd/array-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// Follows a signal's mean and power from past samples alone. This is all of `scaling: auto`.
///
/// The power has a memory of `memory` frames. The mean is far slower, so that it takes nothing
/// away from the signal, but it jumps to the recent mean when the gap between the two is most of
/// the power, as after a step. Both start as plain averages, from the first sample that is not 0.
/// How much slower, and how hard it jumps, are empirical.
template <class Real>
class Level {
 public:
  /// `mean_memory`, if longer than `memory`, is that of the recent mean.
  explicit Level(double memory, double mean_memory = 0)
      : power_rate_(1 / memory), fast_(1 / std::max(memory, mean_memory)), slow_(fast_ / 128) {}

  /// Says whether `sample` is the first to count.
  [[nodiscard]] HWY_INLINE auto starts_with(Real sample) const {
    return seen_ < 1.0 && abs(sample) > 0.0;
  }
  [[nodiscard]] HWY_INLINE bool is_young() const { return !all(seen_ * slow_ > 1.0); }

  HWY_INLINE void update(Real sample) {
    Real power_rate = power_rate_;
    Real fast = fast_;
    Real slow = slow_;
    if (HWY_UNLIKELY(is_young())) {
      const auto first = starts_with(sample);
      mean_ = select(first, sample, mean_);
      recent_mean_ = select(first, sample, recent_mean_);
      seen_ = select(seen_ + abs(sample) > 0.0 && seen_ * slow_ <= 1.0, seen_ + 1.0, seen_);
      const Real average = 1.0 / max(seen_, 1.0);
      power_rate = max(power_rate, average);
      fast = max(fast, average);
      slow = max(slow, average);
    }
    const Real surprise = sample - recent_mean_;
    recent_mean_ = mul_add(fast, surprise, recent_mean_);
    smooth(variance_, surprise * surprise, power_rate);
    mean_ = mul_add(slow, sample - mean_, mul_add(pull_, recent_mean_ - mean_, mean_));
    // The pull lags by a frame, or this chain of operations would set the speed of a short filter.
    const Real share = gap_squared_ * inverse_power_;
    pull_ = 0.1 * (share * share) * (share * share);
    gap_squared_ = (recent_mean_ - mean_) * (recent_mean_ - mean_);
    power_ = gap_squared_ + (variance_ + least_power);
    inverse_power_ = 1.0 / power_;
  }

  /// What to `update` with for a missing sample: its prediction, but no more than a deviation from
  /// the mean, or a model whose output scales with the level could drive the level up for ever.
  [[nodiscard]] HWY_INLINE Real stand_in(Real prediction) const {
    const Real deviation = sqrt(variance_);
    return max(recent_mean_ - deviation, min(prediction, recent_mean_ + deviation));
  }

  /// Cuts a predicted distance from the mean down to a little more than any recent sample had: a
  /// sample's square is at most the power times its memory.
  [[nodiscard]] HWY_INLINE Real plausible(Real distance) const {
    const Real bound_squared = (2 / power_rate_) * power_;
    if (HWY_LIKELY(all(distance * distance <= bound_squared))) return distance;
    return max(-sqrt(bound_squared), min(distance, sqrt(bound_squared)));
  }

  [[nodiscard]] HWY_INLINE Real mean() const { return mean_; }
  /// About the mean.
  [[nodiscard]] HWY_INLINE Real power() const { return power_; }
  [[nodiscard]] HWY_INLINE Real inverse_power() const { return inverse_power_; }

  void state(Archive& archive) {
    transfer(archive, "seen", seen_);
    transfer(archive, "mean", mean_);
    transfer(archive, "recent_mean", recent_mean_);
    transfer(archive, "variance", variance_);
    transfer(archive, "pull", pull_);
    transfer(archive, "gap_squared", gap_squared_);
    power_ = gap_squared_ + (variance_ + least_power);
    inverse_power_ = 1.0 / power_;
  }

 private:
  double power_rate_;
  double fast_;
  double slow_;
  Real seen_ = 0.0;
  Real mean_ = 0.0;
  Real recent_mean_ = 0.0;
  Real variance_ = 0.0;
  Real gap_squared_ = 0.0;
  Real pull_ = 0.0;
  Real power_ = least_power;
  Real inverse_power_ = 1 / least_power;
};

/// Notices when a signal stands still, as in digital silence. There is then nothing to learn, so a
/// trainer should forget nothing either, or it would meet the next onset knowing nothing.
template <class Real>
class SilenceDetector {
 public:
  /// Whether `sample` and the four before it are all equal.
  HWY_INLINE auto operator()(Real sample) {
    repeats_ = select(sample == last_, repeats_ + 1.0, 0.0);
    last_ = sample;
    return repeats_ > 3.0;
  }
  /// The same, as if a missing sample had never come.
  HWY_INLINE auto skipping_gaps(Real sample) {
    repeats_ = repeats_ - select(known(sample), 0.0, 1.0);
    return (*this)(select(known(sample), sample, last_));
  }

  void state(Archive& archive) {
    transfer(archive, "last_sample", last_);
    transfer(archive, "repeats", repeats_);
  }

 private:
  Real last_ = 0.0;
  Real repeats_ = 0.0;
};

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
