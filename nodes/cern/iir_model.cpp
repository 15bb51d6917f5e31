#include "nodes/cern/iir_model.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/cern/iir_model.cpp"
#include <hwy/foreach_target.h>

#include "framework/learn/channels-inl.h"
#include "framework/learn/level-inl.h"
#include "framework/learn/stillness-inl.h"
#include "framework/learn/trainer-inl.h"
#include "framework/simd/history-inl.h"
#include "nodes/cern/poles.hpp"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

class IirCombiner {
 public:
  IirCombiner(const CombinerShape& shape, std::size_t feedback, const Training& training)
      : scaled_(shape.memory != 0),
        feedback_(feedback),
        trainer_(layout_of<double>(1, feedback + shape.normalised.size()), training),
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

  Trainer<double, 0>& trainer() { return trainer_; }

  double predict(const Frame<double>& frame) {
    double* regressors = regressors_.data();
    double* features = regressors + feedback_;
    hold_missing(frame.inputs, features_);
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
    estimate_ = dot(weights, regressors, size);
    prediction_ = mul_add(estimate_, spread_, level_.mean());
    frame.require_sane(abs(estimate_) <= 1e9 * (scaled_ || peak_ == 0 ? 1 : peak_));
    return prediction_;
  }

  double learn(const Frame<double>& frame) {
    const double truth = frame.side();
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
    trainer_.learn({&term, 1}, scaled_ && stillness_(truth) ? 0 : 1);
    stabilise({trainer_.weights(), feedback_}, scratch_);
    return truth - prediction_;
  }

  void state(Archive& archive) {
    trainer_.state(archive);
    outputs_.state(archive, "outputs");
    archive.part("level", level_);
    stillness_.state(archive);
    archive.parts("raw", raw_);
    archive("features", features_);
    archive("peak", peak_);
    transfer_arrays(archive, "gradients", gradients_.data(), feedback_ + 1, trainer_.layout());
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
  Trainer<double, 0> trainer_;
  History<double> outputs_;
  Level<double> level_;
  Stillness<double> stillness_;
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

std::unique_ptr<Model> iir_combiner(const CombinerShape& shape, const Training& training) {
  return std::make_unique<Channels<double, IirCombiner>>(
      shape.normalised.size(), shape.feedback.size(), [&](std::size_t output) HWY_ATTR {
        return IirCombiner(shape, shape.feedback[output], training);
      });
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

HWY_EXPORT(iir_combiner);

std::unique_ptr<Model> make_iir_combiner(const CombinerShape& shape, const Training& training) {
  return HWY_DYNAMIC_DISPATCH(iir_combiner)(shape, training);
}

}  // namespace foreflow::dsp
#endif
