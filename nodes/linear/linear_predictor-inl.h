#if defined(FOREFLOW_LINEAR_LINEAR_PREDICTOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_LINEAR_LINEAR_PREDICTOR_INL_H
#undef FOREFLOW_LINEAR_LINEAR_PREDICTOR_INL_H
#else
#define FOREFLOW_LINEAR_LINEAR_PREDICTOR_INL_H
#endif

#include "framework/learn/stillness-inl.h"
#include "nodes/linear/transversal-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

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

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
