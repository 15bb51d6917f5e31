#if defined(FOREFLOW_LINEAR_FILTERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_LINEAR_FILTERS_INL_H
#undef FOREFLOW_LINEAR_FILTERS_INL_H
#else
#define FOREFLOW_LINEAR_FILTERS_INL_H
#endif

#include "nodes/linear/transversal-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// Predicts a signal from its own past.
template <class Real, class Learner>
class LinearPredictor : public Transversal<Real, Learner> {
 public:
  LinearPredictor(const LinearShape& shape, const Training& training)
      : Transversal<Real, Learner>(shape, training), level_(shape.memory, shape.mean_memory) {}

  HWY_INLINE Real predict(Frame<Real>& frame) {
    const Real estimate = this->filter(level_.mean(), frame);
    return prediction_ = level_.mean() +
                         (second_order && this->scaled_ ? level_.plausible(estimate) : estimate);
  }

  HWY_INLINE Real learn(const Frame<Real>& frame) {
    const Real truth = frame.target();
    const auto [sample, error, present] = this->admit(truth, level_.mean());
    Real weight = present;
    Real excitation = present;
    if (this->scaled_) {
      this->follow(level_, sample);
      weight = present * level_.inverse_power();
      if constexpr (second_order) excitation = select(silence_(truth), 0.0, excitation);
    }
    this->train(frame, error, weight, excitation);
    return truth - prediction_;
  }

  void state(Archive& archive) {
    Transversal<Real, Learner>::state(archive);
    archive.part("level", level_);
    if constexpr (second_order) silence_.state(archive);
  }

 private:
  /// Such a rule can wind up, and then leap at an onset.
  static constexpr bool second_order = std::is_same_v<Learner, Trainer<Real, Learner::fixed_size>>;

  Level<Real> level_;
  SilenceDetector<Real> silence_;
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

  HWY_INLINE Real predict(Frame<Real>& frame) {
    // One input has its present mean taken from all taps. Several have theirs taken on entry.
    const bool single = inputs_.size() == 1;
    input_power_ = 0;
    silent_ = true;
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
        silent_ = input.silence(input.sample) && silent_;
      }
      this->history_.push(single ? input.sample : input.sample - input.mean);
    }
    input_power_ /= static_cast<double>(inputs_.size());
    if (this->scaled_) note_input_power(frame.frozen());
    return target_.mean() + this->filter(single ? inputs_[0].mean : 0.0, frame);
  }

  HWY_INLINE Real learn(const Frame<Real>& frame) {
    const Real truth = frame.target();
    const Real prediction = target_.mean() + this->estimate_;
    const auto present = known(truth);
    Real error = select(present, truth - prediction, 0.0);
    Real excitation = select(present, 1.0, 0.0);
    Real weight = excitation;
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
      weight = excitation * inverse;
      // Forgetting slows too, once the input is some 10 dB below that noise.
      excitation = excitation * min(silent_ ? 0.0 : 1.0, (10 * input_power_) * inverse);
    }
    this->train(frame, error, weight, excitation);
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
  static constexpr double release = 1 - 2e-6;  // a peak is remembered for half a minute at 16 kHz

  struct Input {
    Level<double> level;
    double sample = 0;
    double mean = 0;
    SilenceDetector<double> silence{};

    void state(Archive& archive) {
      level.state(archive);
      archive("sample", sample);
      silence.state(archive);
    }
  };

  /// Weights that never helped were fitted to noise while the input was all but silent. When the
  /// input rises by 6 dB to a new height, they shrink in step, or they would blow it up.
  HWY_INLINE void note_input_power(bool frozen) {
    if (HWY_UNLIKELY(input_power_ > 4 * input_mark_) && !frozen) {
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
  bool silent_ = false;
  double input_power_ = 0;
  double input_peak_ = 0;
  double input_mark_ = 0;  ///< the height at which the weights were last judged
  Real target_peak_ = 0.0;
  Real error_power_ = 0.0;
};

template <class Real, class Learner>
Model make_transversal(Channels channels, const LinearShape& shape, const Training& training) {
  if (shape.has_target)
    return make_model<Real, LinearFilter<Real, Learner>>(channels, shape, training);
  return make_model<Real, LinearPredictor<Real, Learner>>(channels, shape, training);
}

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
