#include "nodes/ensemble/combiners_model.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/ensemble/combiners_model.cpp"
#include <hwy/foreach_target.h>

#include "framework/base/limits.hpp"
#include "framework/learn/kernel-inl.h"
#include "framework/learn/level-inl.h"
#include "framework/learn/residual-inl.h"
#include "framework/learn/trainer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

/// With a sharpness of 1, this is the weighting of Bates and Granger, "The Combination of
/// Forecasts", 1969.
class Mix {
 public:
  explicit Mix(const MixShape& shape)
      : shares_(shape.predictions, 1 / static_cast<double>(shape.predictions)),
        rate_(1 / (1 + shape.memory)),
        sharpness_(shape.sharpness),
        predictions_(shape.predictions),
        error_powers_(shape.predictions, least_power) {}

  [[nodiscard]] std::span<const double> weights() const { return shares_; }

  double predict(const Frame<double>& frame) {
    hold_missing(frame.inputs, predictions_);
    double offset = 0;
    for (std::size_t i = 1; i < predictions_.size(); ++i) {
      offset = mul_add(shares_[i], predictions_[i] - predictions_[0], offset);
    }
    return prediction_ = residual_.base(predictions_[0]) + offset;
  }

  double learn(const Frame<double>& frame) {
    const double truth = frame.target();
    const double residual = residual_(truth);
    if (known(truth) && !frame.frozen()) reweigh(residual);
    return truth - prediction_;
  }

  void state(Archive& archive) {
    archive("weights", shares_);
    archive("predictions", predictions_);
    archive("error_powers", error_powers_);
    residual_.state(archive);
  }

 private:
  void reweigh(double residual) {
    const std::size_t count = predictions_.size();
    double least = HUGE_VAL;
    for (std::size_t i = 0; i < count; ++i) {
      const double error = residual - (predictions_[i] - predictions_[0]);
      smooth(error_powers_[i], mul_add(error, error, least_power), rate_);
      least = min(least, error_powers_[i]);
    }
    double sum = 0;
    for (std::size_t i = 0; i < count; ++i) {
      sum += shares_[i] = raised(least / error_powers_[i], sharpness_);
    }
    const double inverse = 1 / sum;
    for (double& share : shares_) share *= inverse;
  }

  static double raised(double base, std::size_t exponent) {
    double result = 1;
    for (; exponent > 0; exponent /= 2, base *= base) {
      if (exponent % 2 != 0) result *= base;
    }
    return result;
  }

  std::vector<double> shares_;
  double rate_;
  std::size_t sharpness_;
  std::vector<double> predictions_;
  std::vector<double> error_powers_;
  Residual<double> residual_;
  double prediction_ = 0;
};

/// A Kalman filter's regression of the first prediction's error on how the others differ from it,
/// and on the last two errors of some.
template <std::size_t Fixed>
class Stack {
 public:
  Stack(const StackShape& shape, const Training& training)
      : trainer_(Layout<double, Fixed>(shape.regressors()), training),
        recalled_(shape.recalled),
        predictions_(shape.predictions),
        regressors_(trainer_.size()),
        precision_(shape.error_memory) {}

  Trainer<double, Fixed>& trainer() { return trainer_; }

  HWY_INLINE double predict(Frame<double>& frame) {
    hold_missing(frame.inputs, predictions_);
    for (std::size_t i = 1; i < predictions_.size(); ++i) {
      regressors_[i - 1] = predictions_[i] - predictions_[0];
    }
    correction_ = dot(trainer_.weights(), regressors_.data(), trainer_.layout());
    frame.require_sane(abs(correction_) <= 1e6 * limits::magnitude);
    return residual_.base(predictions_[0]) + correction_;
  }

  HWY_INLINE double learn(const Frame<double>& frame) {
    const double truth = frame.target();
    const double target = residual_(truth);
    if (known(truth)) {
      const Term<double> term{regressors_.data(), target - correction_,
                              precision_(target, target - correction_)};
      const double excitation = silence_(truth) ? 0 : 1;
      if (!frame.frozen()) trainer_.learn({&term, 1}, excitation);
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
    silence_.state(archive);
  }

 private:
  Trainer<double, Fixed> trainer_;
  SilenceDetector<double> silence_;
  std::size_t recalled_;
  std::vector<double> predictions_;
  Array<double> regressors_;
  Residual<double> residual_;
  Precision<double> precision_;
  double correction_ = 0;
};

Model mix(const MixShape& shape) {
  return make_model<double, Mix>({}, shape);
}

Model stack(const StackShape& shape, const Training& training) {
  return with_size<double, 8, 16>(padded<double>(shape.regressors()),
                                  [&]<std::size_t Fixed>(Variant<double, Fixed>) {
                                    return make_model<double, Stack<Fixed>>({}, shape, training);
                                  });
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

HWY_EXPORT(mix);

Model make_mix(const MixShape& shape) {
  return HWY_DYNAMIC_DISPATCH(mix)(shape);
}

HWY_EXPORT(stack);

Model make_stack(const StackShape& shape, const Training& training) {
  return HWY_DYNAMIC_DISPATCH(stack)(shape, training);
}

}  // namespace foreflow::dsp
#endif
