#include "nodes/ensemble/match_model.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/ensemble/match_model.cpp"
#include <hwy/foreach_target.h>

#include <numbers>

#include "framework/learn/level-inl.h"
#include "framework/learn/residual-inl.h"
#include "framework/learn/trainer-inl.h"
#include "framework/simd/history-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

constexpr std::size_t sinc_taps = 8;
/// Interpolation needs later samples, so the interpolated past ends this many frames ago.
constexpr std::size_t sinc_delay = 5;

/// A signal with its dynamic range halved in dB, and its past on a finer grid.
class Track {
 public:
  Track(double level_memory, std::size_t length) : rate_(1 / (1 + level_memory)), past(length) {}

  /// Extends `past` by the value that `kernel` interpolates, and returns it.
  HWY_INLINE double interpolate(const double* kernel) {
    const double value = dot(kernel, recent_.data(), sinc_taps);
    past.push(value);
    return value;
  }

  HWY_INLINE void push(double sample) {
    smooth(power_, sample * sample, rate_);
    level = sqrt(sqrt(power_ + least_power));
    newest = sample / level;
    recent_.push(newest);
  }

  void state(Archive& archive) {
    archive("power", power_);
    archive("level", level);
    archive("newest", newest);
    recent_.state(archive, "recent");
    past.state(archive, "past");
  }

 private:
  double rate_;
  double power_ = 0;
  History<double> recent_{sinc_taps};

 public:
  History<double> past;
  double level = 0;
  double newest = 0;
};

/// `Squarings` is the base-2 logarithm of the sharpness.
template <std::size_t Squarings>
class Match {
 public:
  Match(const MatchShape& shape, const Training& training)
      : correlations_(layout_of<double>(1, shape.lags()), training, {}),
        phases_(shape.phases),
        first_(shape.phases * (shape.shortest - sinc_delay - 1)),
        decay_(std::exp(-1 / shape.window)),
        // In proportion to the number of lags, each of which adds a little by chance.
        abstention_(static_cast<double>(shape.lags()) / 216 *
                    std::pow(shape.threshold, shape.sharpness)),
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
      kernels_.push_back((t == 0 ? 1 : std::sin(t) / t) * std::pow(std::cos(t / 10), 2));
    }
    for (std::size_t i = 0; i < shape.lags();
         ++i) {  // Of two equal matches, the recent one is better.
      const double lag = (static_cast<double>(first_ + i + 1) / phases) + sinc_delay;
      preferences_.push_back(std::pow(2 * static_cast<double>(shape.shortest) / lag, 0.06));
    }
  }

  Weights<double, 0>& trainer() { return correlations_; }

  HWY_INLINE double predict(const Frame<double>& frame) {
    // A past value is judged by the keys up to one frame before it.
    const double* values = value_.past.data() + first_;
    const double* keys = key_.past.data() + first_ + phases_;
    const double* norms = norms_.data() + first_ + phases_;
    const double* preferences = preferences_.data();
    double* correlations = correlations_.weights();
    const Pack norm = 1 / sqrt(energy_ + least_power);
    const Pack newest = key_.newest;
    const Pack decay = decay_;
    Pack attention;
    Pack attended;
    for (std::size_t i = 0, lags = correlations_.size(); i < lags; i += Pack::lanes) {
      const Pack correlation = mul_add(load(correlations + i), decay, newest * load(keys + i));
      store(correlations + i, correlation);
      Pack weight = max(correlation * load(norms + i) * (load(preferences + i) * norm), 0.0);
      for (std::size_t s = 0; s < Squarings; ++s) weight = weight * weight;
      attention = attention + weight;
      attended = mul_add(weight, load(values + i), attended);
    }
    estimate_ = value_.level * total<double>(attended) / (total<double>(attention) + abstention_);
    return prediction_ = residual_.base(frame.sides ? frame.side() : signal_.mean()) + estimate_;
  }

  HWY_INLINE double learn(const Frame<double>& frame) {
    for (std::size_t phase = 0; phase < phases_; ++phase) {
      const double key = key_.interpolate(&kernels_[phase * sinc_taps]);
      value_.interpolate(&kernels_[phase * sinc_taps]);
      energies_[phase] = mul_add(decay_, energies_[phase], key * key);
      norms_.push(1 / sqrt(energies_[phase] + least_power));
    }
    const double truth = frame.in();
    const double residual = known(truth) ? residual_(truth) : estimate_;
    value_.push(residual);
    const double sample = known(truth) ? truth : signal_.stand_in(prediction_);
    if (keyed_on_signal_ || !frame.sides) signal_.update(sample);
    key_.push(keyed_on_signal_ ? sample - signal_.mean() : residual);
    energy_ = mul_add(decay_, energy_, key_.newest * key_.newest);
    return truth - prediction_;
  }

  void state(Archive& archive) {
    correlations_.state(archive);
    archive.part("key", key_);
    archive.part("value", value_);
    archive.part("level", signal_);
    norms_.state(archive, "norms");
    archive("energies", energies_);
    archive("energy", energy_);
    residual_.state(archive);
  }

 private:
  Weights<double, 0> correlations_;
  std::size_t phases_;
  std::size_t first_;  ///< the place in the past of the shortest lag
  double decay_;
  double abstention_;
  bool keyed_on_signal_;
  Track key_;
  Track value_;
  History<double> norms_;  ///< the inverse length of the keys up to each moment
  std::vector<double> energies_;
  double energy_ = 0;
  Array<double> kernels_;
  Array<double> preferences_;
  Level<double> signal_{64};
  Residual<double> residual_;
  double estimate_ = 0;
  double prediction_ = 0;
};

template <std::size_t Squarings = 6>
std::unique_ptr<Model> with_sharpness(const MatchShape& shape) {
  if constexpr (Squarings > 0) {
    if (shape.sharpness >> Squarings == 0) return with_sharpness<Squarings - 1>(shape);
  }
  return make_model<double, Match<Squarings>>(shape.channels, shape.channels, shape, {});
}

std::unique_ptr<Model> match(const MatchShape& shape) {
  return with_sharpness(shape);
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

HWY_EXPORT(match);

std::unique_ptr<Model> make_match(const MatchShape& shape) {
  return HWY_DYNAMIC_DISPATCH(match)(shape);
}

}  // namespace foreflow::dsp
#endif
