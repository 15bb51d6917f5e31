#include "nodes/linear/kalman_model.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/linear/kalman_model.cpp"
#include <hwy/foreach_target.h>

#include "framework/learn/residual-inl.h"
#include "nodes/linear/linear_model-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

/// How much each error counts.
template <class Real>
class Precision {
 public:
  explicit Precision(double error_memory)
      : rate_(1 / (1 + error_memory)), share_(error_memory > 0 ? 1 : 0) {}

  HWY_INLINE Real operator()(Real target, Real error) {
    smooth(power_, target * target, Real(1.0 / 65));
    smooth(error_power_, error * error, Real(rate_));
    return 1.0 / mul_add(share_, error_power_, mul_add(1 + 1e-6 - share_, power_, least_power));
  }

  void state(Archive& archive) {
    transfer(archive, "power", power_);
    transfer(archive, "error_power", error_power_);
  }

 private:
  double rate_;
  double share_;
  Real power_ = 0.0;
  Real error_power_ = 0.0;
};

template <class Real, std::size_t Fixed>
class Kalman : public Transversal<Real, Trainer<Real, Fixed>> {
  using Base = Transversal<Real, Trainer<Real, Fixed>>;

 public:
  Kalman(const KalmanShape& shape, const Training& training)
      : Base({.order = shape.order}, training),
        has_base_(shape.has_base),
        precision_(shape.error_memory) {}

  HWY_INLINE Real predict(const Frame<Real>& frame) {
    const Real estimate = this->filter(level_.mean(), frame);
    return prediction_ = has_base_ ? residual_.base(frame.side()) + estimate
                                   : level_.mean() + level_.plausible(estimate);
  }

  HWY_INLINE Real learn(const Frame<Real>& frame) {
    const Real truth = frame.in();
    const Real mean = level_.mean();
    auto [sample, error, pace] = this->admit(has_base_ ? residual_(truth) : truth, mean);
    Real target = sample - mean;
    if (!has_base_) {  // A residual has no offset to follow.
      const auto first = this->follow(level_, sample);
      target = select(first, 0.0, target);
      error = select(first, 0.0, error);
    }
    const Real weight = pace * precision_(target, select(pace > 0.0, error, target));
    this->train(error, weight, select(stillness_(truth), 0.0, pace));
    return truth - prediction_;
  }

  void state(Archive& archive) {
    Base::state(archive);
    archive.part("level", level_);
    residual_.state(archive);
    precision_.state(archive);
    stillness_.state(archive);
  }

 private:
  bool has_base_;
  Stillness<Real> stillness_;
  Level<Real> level_{64};
  Residual<Real> residual_;
  Precision<Real> precision_;
  Real prediction_ = 0.0;
};

template <std::size_t Fixed>
class Stack {
 public:
  Stack(const StackShape& shape, const Training& training)
      : trainer_(layout_of<double>(1, shape.regressors()), training),
        recalled_(shape.recalled),
        predictions_(shape.predictions),
        regressors_(trainer_.size()),
        precision_(shape.error_memory) {}

  Trainer<double, Fixed>& trainer() { return trainer_; }

  HWY_INLINE double predict(const Frame<double>& frame) {
    hold_missing(frame.inputs, predictions_);
    for (std::size_t i = 1; i < predictions_.size(); ++i) {
      regressors_[i - 1] = predictions_[i] - predictions_[0];
    }
    correction_ = dot(trainer_.weights(), regressors_.data(), trainer_.size());
    frame.require_sane(abs(correction_) <= 1e6 * limits::magnitude);
    return residual_.base(predictions_[0]) + correction_;
  }

  HWY_INLINE double learn(const Frame<double>& frame) {
    const double truth = frame.side();
    const double target = residual_(truth);
    if (known(truth)) {
      const Term<double> term{regressors_.data(), target - correction_,
                              precision_(target, target - correction_)};
      trainer_.learn({&term, 1}, stillness_(truth) ? 0 : 1);
    }
    double* errors = regressors_.data() + predictions_.size() - 1;
    for (std::size_t i = 0; i < recalled_; ++i, errors += 2) {
      errors[1] = errors[0];
      errors[0] = known(truth) ? target - (predictions_[i] - predictions_[0]) : 0;
    }
    return truth - (predictions_[0] + correction_);
  }

  void state(Archive& archive) {
    trainer_.state(archive);
    archive("predictions", predictions_);
    transfer(archive, "errors", regressors_.data() + predictions_.size() - 1, 2 * recalled_);
    residual_.state(archive);
    precision_.state(archive);
    stillness_.state(archive);
  }

 private:
  Trainer<double, Fixed> trainer_;
  Stillness<double> stillness_;
  std::size_t recalled_;
  std::vector<double> predictions_;
  Array<double> regressors_;
  Residual<double> residual_;
  Precision<double> precision_;
  double correction_ = 0;
};

std::unique_ptr<Model> kalman(const KalmanShape& shape, const Training& training) {
  if constexpr (Pack::lanes > 1) {
    if (suits_lanes(shape.channels) && shape.order <= 24) {
      return make_model<Pack, Kalman<Pack, 0>>(shape.channels, shape.channels, shape, training);
    }
  }
  return with_fixed_size<16, 24, 32, 40>(shape.order, [&](auto fixed) {
    return make_model<double, Kalman<double, fixed>>(shape.channels, shape.channels, shape,
                                                     training);
  });
}

std::unique_ptr<Model> stack(const StackShape& shape, const Training& training) {
  return with_fixed_size<8, 16>(shape.regressors(), [&](auto fixed) {
    return make_model<double, Stack<fixed>>(shape.predictions, 1, shape, training);
  });
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

HWY_EXPORT(kalman);
HWY_EXPORT(stack);

std::unique_ptr<Model> make_kalman(const KalmanShape& shape, const Training& training) {
  return HWY_DYNAMIC_DISPATCH(kalman)(shape, training);
}

std::unique_ptr<Model> make_stack(const StackShape& shape, const Training& training) {
  return HWY_DYNAMIC_DISPATCH(stack)(shape, training);
}

}  // namespace foreflow::dsp
#endif
