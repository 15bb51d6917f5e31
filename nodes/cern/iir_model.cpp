#include "nodes/cern/iir_model.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/cern/iir_model.cpp"
#include <hwy/foreach_target.h>

#include "framework/learn/kernel-inl.h"
#include "framework/learn/level-inl.h"
#include "framework/learn/trainer-inl.h"
#include "framework/simd/history-inl.h"
#include "nodes/cern/poles.hpp"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

/// Equation (2.1) of Soraghan, Hussain and Shim, "Real-time Speech Modeling using Computationally
/// Efficient Locally Recurrent Neural Networks (CERNs)". The gradient is that of an output-error
/// IIR filter (Shynk, "Adaptive IIR Filtering", IEEE ASSP Magazine, 1989):
///
///     X(n) = [y(n-1), ..., y(n-M), features]      y(n) = theta . X(n)
///     h(n) = X(n) + a_1 h(n-1) + ... + a_M h(n-M)     for the feedback part a of theta
template <class Matrix>
class IirCombiner {
 public:
  IirCombiner(const CombinerShape& shape, std::size_t feedback, const Training& training)
      : scaled_(shape.memory != 0),
        feedback_(feedback),
        trainer_(Layout<double>(feedback + shape.normalised.size()), training),
        outputs_(feedback),
        level_(shape.memory),
        features_(shape.normalised.size()),
        regressors_(trainer_.size()),
        gradients_((feedback + 1) * trainer_.size()),
        scratch_(feedback) {
    for (std::size_t i = 0; i < features_.size(); ++i) {
      if (scaled_ && !shape.normalised[i]) raw_.push_back({i, Level<double>(shape.memory)});
    }
  }

  auto& trainer() { return trainer_; }

  HWY_INLINE double predict(Frame<double>& frame) {
    double* regressors = regressors_.data();
    double* features = regressors + feedback_;
    frame.hold_inputs(features_);
    std::ranges::copy(features_, features);
    for (Raw& raw : raw_) raw.level.update(features[raw.index]);
    power_ = power();
    spread_ = sqrt(power_);
    for (const Raw& raw : raw_) {
      features[raw.index] = (features[raw.index] - raw.level.mean()) / spread_;
    }
    for (std::size_t i = 0; i < feedback_; ++i) {
      regressors[i] = (outputs_[i] - level_.mean()) / spread_;
    }

    const std::size_t size = trainer_.size();
    const double* weights = trainer_.weights();
    newest_ = newest_ == 0 ? feedback_ : newest_ - 1;
    copy(gradient(0), regressors, size);
    for (std::size_t i = 0; i < feedback_; ++i) {
      add_scaled(gradient(0), weights[i], gradient(i + 1), size);
    }
    estimate_ = dot(weights, regressors, trainer_.layout());
    prediction_ = mul_add(estimate_, spread_, level_.mean());
    // Scaled, an estimate is of unit level; this one is 180 dB above that, or above the peak.
    frame.require_sane(abs(estimate_) <= 1e9 * (scaled_ || peak_ == 0 ? 1 : peak_));
    return prediction_;
  }

  HWY_INLINE double learn(const Frame<double>& frame) {
    const double truth = frame.target();
    outputs_.push(prediction_);
    if (!known(truth)) {
      if (scaled_) level_.update(level_.stand_in(prediction_));
      return truth;
    }
    peak_ = max(peak_, abs(truth));
    Term<double> term{gradient(0), (truth - prediction_) / spread_, 1};
    if (scaled_) {
      const bool first = level_.starts_with(truth);
      if (first) outputs_.fill(true, truth);
      level_.update(truth);
      // An onset is far outside the scale at which it was predicted, and counts for that much less.
      term.weight = first ? 0 : min(1.0, power_ / power());
    }
    const double excitation = scaled_ && silence_(truth) ? 0 : 1;
    if (!frame.frozen()) {
      trainer_.learn({&term, 1}, excitation);
      stabilise({trainer_.weights(), feedback_}, scratch_);
    }
    return truth - prediction_;
  }

  void state(Archive& archive) {
    trainer_.state(archive);
    outputs_.state(archive, "outputs");
    archive.part("level", level_);
    silence_.state(archive);
    archive.parts("raw", raw_);
    archive("features", features_);
    archive("peak", peak_);
    transfer(archive, "gradients", gradients_.data(), trainer_.layout(), feedback_ + 1);
    archive.counter("newest", newest_, feedback_ + 1);
  }

 private:
  /// A feature in a signal's units. It is scaled as the target is, to keep their relation.
  struct Raw {
    std::size_t index;
    Level<double> level;
    void state(Archive& archive) { level.state(archive); }
  };

  [[nodiscard]] double power() const {
    if (!scaled_) return 1;
    double power = level_.power();
    for (const Raw& raw : raw_) power = max(power, raw.level.power());
    return power;
  }

  double* gradient(std::size_t age) {
    const std::size_t slot = newest_ + age;
    return gradients_.data() + ((slot > feedback_ ? slot - feedback_ - 1 : slot) * trainer_.size());
  }

  bool scaled_;
  std::size_t feedback_;
  Trainer<double, 0, 1, Matrix> trainer_;
  History<double> outputs_;
  Level<double> level_;
  SilenceDetector<double> silence_;
  std::vector<Raw> raw_;
  std::vector<double> features_;  ///< the last value of each that was not missing
  Array<double> regressors_;
  Array<double> gradients_;  ///< a ring of this frame's and those fed back
  std::size_t newest_ = 0;
  std::vector<double> scratch_;
  double power_ = 1;
  double spread_ = 1;
  double estimate_ = 0;
  double prediction_ = 0;
  double peak_ = 0;
};

Model iir_combiner(Channels channels, const CombinerShape& shape, const Training& training) {
  constexpr std::size_t most_untiled = 32;  // weights; tiles pay from about here
  Model model;
  for (const std::size_t feedback : std::span(shape.feedback).first(channels.count)) {
    if (feedback + shape.normalised.size() <= most_untiled) {
      model.push_back(std::make_unique<KernelGroup<double, IirCombiner<Symmetric<>>>>(
          shape, feedback, training));
    } else {
      model.push_back(
          std::make_unique<KernelGroup<double, IirCombiner<Tiled>>>(shape, feedback, training));
    }
  }
  return model;
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

Model make_iir_combiner(Channels channels, const CombinerShape& shape, const Training& training) {
  return FOREFLOW_DISPATCH(iir_combiner)(channels, shape, training);
}

}  // namespace foreflow::dsp
#endif
