#if defined(FOREFLOW_DSP_LINEAR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_DSP_LINEAR_INL_H
#undef FOREFLOW_DSP_LINEAR_INL_H
#else
#define FOREFLOW_DSP_LINEAR_INL_H
#endif

#include "framework/core/limits.hpp"
#include "nodes/dsp/channels-inl.h"
#include "nodes/dsp/history-inl.h"
#include "nodes/dsp/level-inl.h"
#include "nodes/dsp/linear.hpp"
#include "nodes/dsp/stillness-inl.h"
#include "nodes/dsp/trainer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// Weights over a history of samples: what the two kinds of linear filter have in common.
/// Scaling subtracts the mean from the taps and weighs each error by the inverse of the power, so
/// the weights stay those of the unscaled signal.
template <class Real, class Learner>
class Transversal {
 public:
  Transversal(const LinearShape& shape, const Training& training)
      : scaled_(shape.memory != 0),
        history_(shape.taps()),
        trainer_(learner(shape, training)),
        taps_(trainer_.size()),
        last_taps_(granule<Real>),
        // Only a step that is too large makes a gradient rule overshoot by this much.
        tolerance_(training.rule == Rule::gauss_newton ? limits::magnitude : 1e6) {
    std::fill_n(last_taps_.begin(), shape.taps() + granule<Real> - taps_.size(), 1.0);
  }

  Learner& trainer() { return trainer_; }

 protected:
  /// The weighted sum of the history less `mean`.
  HWY_INLINE Real filter(Pack mean, const Frame<Real>& frame) {
    const std::size_t size = trainer_.size();
    const std::size_t body = size - granule<Real>;
    const Real* samples = history_.data();
    const Real* wanted = last_taps_.data();
    const auto tap = [=](std::size_t i) HWY_ATTR {
      const Pack centred = load(samples + i) - mean;
      return is_mono<Real> && i >= body ? centred * load(wanted + (i - body)) : centred;
    };
    if constexpr (requires { trainer_.respond(tap); }) {
      estimate_ = trainer_.respond(tap);
    } else {
      estimate_ = accumulate<Real>(size, [tap, taps = taps_.data(), weights = trainer_.weights()](
                                             std::size_t i, Pack sum) HWY_ATTR {
        const Pack pack = tap(i);
        store(taps + i, pack);
        return mul_add(pack, load(weights + i), sum);
      });
    }
    frame.require_sane(abs(estimate_) <= tolerance_ * peak_);
    return estimate_;
  }

  struct Admitted {
    Real sample;
    Real error;
    Real pace;
  };

  /// For a filter that predicts its own input: adds `truth` to the history, or the prediction if it
  /// is missing.
  HWY_INLINE Admitted admit(Real truth, Real mean) {
    Admitted next{truth, (truth - mean) - estimate_, 1.0};
    if (const auto present = known(truth); HWY_UNLIKELY(!all(present))) {
      // Fed its own predictions, an unstable filter would run away in a long gap.
      const Real bound = 2.0 * peak_;
      next = {select(present, truth, max(-bound, min(mean + estimate_, bound))),
              select(present, next.error, 0.0), select(present, 1.0, 0.0)};
    }
    peak_ = max(peak_, next.pace * abs(next.sample));
    history_.push(next.sample);
    return next;
  }

  /// Updates `level`. If this is the signal's first sample, which is the result, it fills the
  /// history.
  HWY_INLINE auto follow(Level<Real>& level, Real sample) {
    const auto first = level.starts_with(sample);
    if (HWY_UNLIKELY(any(first))) history_.fill(first, sample);
    level.update(sample);
    return first;
  }

  HWY_INLINE void train(Real error, Real weight, Real pace) {
    const Term<Real> term{taps_.data(), error, weight};
    trainer_.learn({&term, 1}, pace);
  }

  void state(Archive& archive) {
    history_.state(archive, "history");
    trainer_.state(archive);
    transfer(archive, "peak", peak_);
  }

  bool scaled_;
  History<Real> history_;
  Learner trainer_;
  Real estimate_ = 0.0;
  Real peak_ = 0.0;  ///< of all samples so far

 private:
  static Learner learner(const LinearShape& shape, const Training& training) {
    if constexpr (std::is_constructible_v<Learner, LinearShape, Training>) {
      return Learner(shape, training);
    } else {
      return Learner(layout_of<Real>(1, shape.taps()), training, shape.weights);
    }
  }

  Buffer<Real, Learner::fixed_size> taps_;
  Buffer<Real, granule<Real>> last_taps_;  ///< 1 for a tap, 0 for padding
  double tolerance_;
};

/// Predicts a signal from its own past.
template <class Real, class Learner>
class LinearPredictor : public Transversal<Real, Learner> {
 public:
  LinearPredictor(const LinearShape& shape, const Training& training)
      : Transversal<Real, Learner>(shape, training), level_(shape.memory, shape.mean_memory) {}

  HWY_INLINE Real predict(const Frame<Real>& frame) {
    const Real estimate = this->filter(level_.mean(), frame);
    return prediction_ = level_.mean() +
                         (second_order && this->scaled_ ? level_.plausible(estimate) : estimate);
  }

  HWY_INLINE Real learn(const Frame<Real>& frame) {
    const Real truth = frame.in();
    auto [sample, error, pace] = this->admit(truth, level_.mean());
    Real weight = pace;
    if (this->scaled_) {
      this->follow(level_, sample);
      weight = pace * level_.inverse_power();
      if constexpr (second_order) pace = select(stillness_(truth), 0.0, pace);
    }
    this->train(error, weight, pace);
    return truth - prediction_;
  }

  void state(Archive& archive) {
    Transversal<Real, Learner>::state(archive);
    archive.part("level", level_);
    if constexpr (second_order) stillness_.state(archive);
  }

 private:
  /// Such a rule can wind up, and then leap at an onset.
  static constexpr bool second_order = std::is_same_v<Learner, Trainer<Real, Learner::fixed_size>>;

  Level<Real> level_;
  Stillness<Real> stillness_;
  Real prediction_ = 0.0;
};

/// Predicts a target from the present and past of other signals.
template <class Real, class Learner>
class LinearFilter : public Transversal<Real, Learner> {
 public:
  LinearFilter(const LinearShape& shape, const Training& training)
      : Transversal<Real, Learner>(shape, training),
        inputs_(shape.inputs, Input{Level<double>(shape.memory, shape.mean_memory)}),
        target_(shape.memory, shape.mean_memory),
        rate_(1 / shape.memory) {}

  HWY_INLINE Real predict(const Frame<Real>& frame) {
    // One input has its present mean taken from all taps. Several have theirs taken on entry.
    const bool single = inputs_.size() == 1;
    input_power_ = 0;
    still_ = true;
    for (std::size_t c = inputs_.size(); c-- > 0;) {
      Input& input = inputs_[c];
      if (known(frame.inputs[c])) input.sample = frame.inputs[c];
      this->peak_ = max(this->peak_, abs(input.sample));
      input.mean = input.level.mean();
      if (this->scaled_) {
        if (input.level.starts_with(input.sample)) {
          input.mean = input.sample;
          if (single) this->history_.fill(Real(1.0) > 0.0, input.sample);
        }
        input.level.update(input.sample);
        input_power_ += input.level.power();
        still_ = input.stillness(input.sample) && still_;
      }
      this->history_.push(single ? input.sample : input.sample - input.mean);
    }
    input_power_ /= static_cast<double>(inputs_.size());
    if (this->scaled_) note_input_power();
    return target_.mean() + this->filter(single ? inputs_[0].mean : 0.0, frame);
  }

  HWY_INLINE Real learn(const Frame<Real>& frame) {
    const Real truth = frame.side();
    const Real prediction = target_.mean() + this->estimate_;
    const auto present = known(truth);
    Real error = select(present, truth - prediction, 0.0);
    Real pace = select(present, 1.0, 0.0);
    Real weight = pace;
    this->peak_ = max(this->peak_, select(present, abs(truth), 0.0));
    if (this->scaled_) {
      const Real sample = select(present, truth, prediction);
      error = select(target_.starts_with(sample), 0.0, error);
      target_.update(sample);
      target_peak_ = max(target_peak_ * release, target_.power());
      smooth(error_power_, error * error, Real(rate_));
      // Error that so weak an input cannot have caused is noise, and slows the learning. Error
      // beyond the target's own power is the filter's doing, and must not.
      const Real noise = min(error_power_, target_.power()) / target_peak_ * input_peak_;
      const Real inverse = 1.0 / (noise + input_power_);
      weight = pace * inverse;
      pace = pace * min(still_ ? 0.0 : 1.0, (10 * input_power_) * inverse);
    }
    this->train(error, weight, pace);
    return truth - prediction;
  }

  void state(Archive& archive) {
    Transversal<Real, Learner>::state(archive);
    archive.parts("input", inputs_);
    archive.part("target", target_);
    archive("input_peak", input_peak_);
    archive("input_mark", input_mark_);
    transfer(archive, "target_peak", target_peak_);
    transfer(archive, "error_power", error_power_);
  }

 private:
  static constexpr double release = 1 - 2e-6;

  struct Input {
    Level<double> level;
    double sample = 0;
    double mean = 0;
    Stillness<double> stillness{};

    void state(Archive& archive) {
      level.state(archive);
      archive("sample", sample);
      stillness.state(archive);
    }
  };

  /// Weights that never helped were fitted to noise while the input was all but silent. When the
  /// input rises to a new height, they shrink in step, or they would blow it up.
  HWY_INLINE void note_input_power() {
    if (HWY_UNLIKELY(input_power_ > 4 * input_mark_) && !this->trainer_.training().frozen) {
      const auto useless = error_power_ > 0.5 * target_.power();
      this->trainer_.shrink(select(useless, sqrt(input_mark_ / input_power_), 1.0));
      input_mark_ = input_power_;
    }
    input_peak_ = max(input_peak_ * release, input_power_);
    input_mark_ = min(input_mark_, input_peak_);
  }

  std::vector<Input> inputs_;
  Level<Real> target_;
  double rate_;
  bool still_ = false;
  double input_power_ = 0;
  double input_peak_ = 0;
  double input_mark_ = 0;  ///< the height at which the weights were last judged
  Real target_peak_ = 0.0;
  Real error_power_ = 0.0;
};

template <class Real, class Learner>
std::unique_ptr<Model> make_transversal(const LinearShape& shape, const Training& training) {
  if (shape.targets == 0) {
    return make_model<Real, LinearPredictor<Real, Learner>>(shape.inputs, shape.inputs, shape,
                                                            training);
  }
  return make_model<Real, LinearFilter<Real, Learner>>(shape.inputs, shape.targets, shape,
                                                       training);
}

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
