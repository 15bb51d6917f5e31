#include "nodes/ensemble/match_model.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/ensemble/match_model.cpp"
#include <hwy/foreach_target.h>

#include <numbers>

#include "framework/learn/kernel-inl.h"
#include "framework/learn/level-inl.h"
#include "framework/learn/residual-inl.h"
#include "framework/simd/history-inl.h"
#include "framework/simd/sum-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

constexpr std::size_t sinc_taps = 8;
/// Interpolation needs later samples, so the interpolated past ends this many frames ago.
constexpr std::size_t sinc_delay = 5;

/// The lags of the default range at 16 kHz, 13.5 ms, for which `threshold` means what it says. Each
/// lag adds a little attention by chance, so that of predicting nothing grows with their number.
constexpr double usual_lags = 216;
/// Of two equal matches the recent one is better, so a correlation counts by its lag to the power
/// of minus this. The value is empirical (docs/accuracy.md).
constexpr double recency = 0.06;

/// A signal with its dynamic range halved in dB, and its past on a finer grid.
template <class Real>
class Track {
 public:
  Track(double level_memory, std::size_t length) : rate_(1 / (1 + level_memory)), past(length) {}

  /// Extends `past` by the value that `kernel` interpolates, and returns it.
  HWY_INLINE Real interpolate(const Real* kernel) {
    const Real value = dot(kernel, recent_.data(), Layout<Real, sinc_taps>(sinc_taps));
    past.push(value);
    return value;
  }

  HWY_INLINE void push(Real sample) {
    smooth(power_, sample * sample, Real(rate_));
    level = sqrt(sqrt(power_ + least_power));
    newest = sample / level;
    recent_.push(newest);
  }

  void state(Archive& archive) {
    transfer(archive, "power", power_);
    transfer(archive, "level", level);
    transfer(archive, "newest", newest);
    recent_.state(archive, "recent");
    past.state(archive, "past");
  }

 private:
  double rate_;
  Real power_ = 0.0;
  History<Real> recent_{sinc_taps};

 public:
  History<Real> past;
  Real level = 0.0;
  Real newest = 0.0;
};

/// A long-term predictor that averages over all lags, rather than choose the best. `Squarings` is
/// the base-2 logarithm of the sharpness.
template <class Real, std::size_t Squarings>
class Match {
 public:
  explicit Match(const MatchShape& shape)
      : correlations_(shape.lags()),
        discarded_(shape.lags()),
        phases_(shape.phases),
        first_(shape.phases * (shape.shortest - sinc_delay - 1)),
        decay_(portable::exp(-1 / shape.window)),
        abstention_(static_cast<double>(shape.lags()) / usual_lags *
                    portable::pow(shape.threshold, 1U << Squarings)),
        keyed_on_signal_(shape.keyed_on_signal),
        key_(shape.level_memory, first_ + shape.lags() + phases_),
        value_(key_),
        norms_(first_ + shape.lags() + phases_),
        energies_(phases_) {
    const auto phases = static_cast<double>(phases_);
    for (std::size_t i = 0; i < phases_ * sinc_taps; ++i) {
      const std::size_t phase = i / sinc_taps;
      const double t = std::numbers::pi * (4 - static_cast<double>(i % sinc_taps) -
                                           (static_cast<double>(phase) / phases));
      const double taper = portable::cos(t / 10);  // squared, a Hann window of ten frames
      kernels_.emplace_back((t == 0 ? 1 : portable::sin(t) / t) * (taper * taper));
    }
    for (std::size_t i = 0; i < shape.lags(); ++i) {
      const double lag = (static_cast<double>(first_ + i + 1) / phases) + sinc_delay;
      preferences_.push_back(portable::pow(2 * static_cast<double>(shape.shortest) / lag, recency));
    }
  }

  [[nodiscard]] std::span<const Real> weights() const { return correlations_; }

  HWY_INLINE Real predict(const Frame<Real>& frame) {
    // A past value is judged by the keys up to one frame before it.
    const Real* values = value_.past.data() + first_;
    const Real* keys = key_.past.data() + first_ + phases_;
    const Real* norms = norms_.data() + first_ + phases_;
    const double* preferences = preferences_.data();
    const Real* correlations = correlations_.data();
    Real* updated = frame.frozen() ? discarded_.data() : correlations_.data();
    const Pack norm = 1.0 / sqrt(energy_ + least_power);
    const Pack newest = key_.newest;
    const Pack decay = decay_;
    const auto attend = [=](std::size_t i, Sums<2>& sums, bool) FOREFLOW_INLINED {
      const Pack correlation = mul_add(load(correlations + i), decay, newest * load(keys + i));
      store(updated + i, correlation);
      const Pack preference = is_mono<Real> ? load(preferences + i) : preferences[i];
      Pack weight = max(correlation * load(norms + i) * (preference * norm), 0.0);
      for (std::size_t s = 0; s < Squarings; ++s) weight = weight * weight;
      sums = {sums[0] + weight, mul_add(weight, load(values + i), sums[1])};
    };
    const auto [attention, attended] = accumulate<2, 1>(Layout<Real>(correlations_.size()), attend);
    estimate_ = value_.level * attended / (attention + abstention_);
    return prediction_ =
               residual_.base(frame.has_base() ? frame.base() : signal_.mean()) + estimate_;
  }

  /// While frozen, only the values move on, so each lag keeps the attention that it had.
  HWY_INLINE Real learn(const Frame<Real>& frame) {
    for (std::size_t phase = 0; phase < phases_; ++phase) {
      if (!frame.frozen()) {
        const Real key = key_.interpolate(&kernels_[phase * sinc_taps]);
        energies_[phase] = mul_add(decay_, energies_[phase], key * key);
        norms_.push(1.0 / sqrt(energies_[phase] + least_power));
      }
      value_.interpolate(&kernels_[phase * sinc_taps]);
    }
    const Real truth = frame.target();
    const auto present = known(truth);
    Real residual = residual_(truth);
    Real sample = truth;
    // Behind a branch, so that the next frame need not wait for this one's estimate.
    if (HWY_UNLIKELY(!all(present))) {
      residual = select(present, residual, estimate_);
      sample = select(present, truth, signal_.stand_in(prediction_));
    }
    value_.push(residual);
    if (keyed_on_signal_ || !frame.has_base()) signal_.update(sample);
    if (!frame.frozen()) {
      key_.push(keyed_on_signal_ ? sample - signal_.mean() : residual);
      energy_ = mul_add(decay_, energy_, key_.newest * key_.newest);
    }
    return truth - prediction_;
  }

  void state(Archive& archive) {
    transfer(archive, "weights", correlations_.data(), correlations_.size());
    archive.part("key", key_);
    archive.part("value", value_);
    archive.part("level", signal_);
    norms_.state(archive, "norms");
    transfer(archive, "energies", energies_.data(), energies_.size());
    transfer(archive, "energy", energy_);
    residual_.state(archive);
  }

 private:
  Array<Real> correlations_;
  Array<Real> discarded_;
  std::size_t phases_;
  std::size_t first_;  ///< the place in the past of the shortest lag
  double decay_;
  double abstention_;
  bool keyed_on_signal_;
  Track<Real> key_;
  Track<Real> value_;
  History<Real> norms_;  ///< the inverse length of the keys up to each moment
  Array<Real> energies_;
  Real energy_ = 0.0;
  Array<Real> kernels_;
  Array<double> preferences_;
  Level<Real> signal_{usual_level_memory};
  Residual<Real> residual_;
  Real estimate_ = 0.0;
  Real prediction_ = 0.0;
};

template <std::size_t Squarings = 6>
Model with_sharpness(Channels channels, const MatchShape& shape) {
  if constexpr (Squarings > 0) {
    if (shape.sharpness >> Squarings == 0) return with_sharpness<Squarings - 1>(channels, shape);
  }
  const auto make = [&]<class Real>(Variant<Real, 0>) {
    return make_model<Real, Match<Real, Squarings>>(channels, shape);
  };
  return in_lanes(channels) ? with_size<Pack>(0, make) : with_size<double>(0, make);
}

Model match(Channels channels, const MatchShape& shape) {
  return with_sharpness(channels, shape);
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

Model make_match(Channels channels, const MatchShape& shape) {
  return FOREFLOW_DISPATCH(match)(channels, shape);
}

}  // namespace foreflow::dsp
#endif
