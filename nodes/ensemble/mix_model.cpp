#include "nodes/ensemble/mix_model.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/ensemble/mix_model.cpp"
#include <hwy/foreach_target.h>

#include "framework/learn/level-inl.h"
#include "framework/learn/residual-inl.h"
#include "framework/learn/trainer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

class Mix {
 public:
  Mix(const MixShape& shape, const Training& training)
      : shares_(layout_of<double>(1, shape.predictions), training,
                std::vector<double>(shape.predictions, 1 / static_cast<double>(shape.predictions))),
        rate_(1 / (1 + shape.memory)),
        sharpness_(shape.sharpness),
        predictions_(shape.predictions),
        error_powers_(shape.predictions, least_power) {}

  Weights<double, 0>& trainer() { return shares_; }

  double predict(const Frame<double>& frame) {
    hold_missing(frame.inputs, predictions_);
    double offset = 0;
    for (std::size_t i = 1; i < predictions_.size(); ++i) {
      offset = mul_add(shares_.weights()[i], predictions_[i] - predictions_[0], offset);
    }
    return prediction_ = residual_.base(predictions_[0]) + offset;
  }

  double learn(const Frame<double>& frame) {
    const double truth = frame.side();
    const double residual = residual_(truth);
    if (known(truth) && !shares_.training().frozen) reweigh(residual);
    return truth - prediction_;
  }

  void state(Archive& archive) {
    shares_.state(archive);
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
    double* shares = shares_.weights();
    double sum = 0;
    for (std::size_t i = 0; i < count; ++i) {
      sum += shares[i] = raised(least / error_powers_[i], sharpness_);
    }
    const double inverse = 1 / sum;
    for (std::size_t i = 0; i < count; ++i) shares[i] *= inverse;
  }

  static double raised(double base, std::size_t exponent) {
    double result = 1;
    for (; exponent > 0; exponent /= 2, base *= base) {
      if (exponent % 2 != 0) result *= base;
    }
    return result;
  }

  Weights<double, 0> shares_;
  double rate_;
  std::size_t sharpness_;
  std::vector<double> predictions_;
  std::vector<double> error_powers_;
  Residual<double> residual_;
  double prediction_ = 0;
};

std::unique_ptr<Model> mix(const MixShape& shape, const Training& training) {
  return make_model<double, Mix>(shape.predictions, 1, shape, training);
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

HWY_EXPORT(mix);

std::unique_ptr<Model> make_mix(const MixShape& shape, const Training& training) {
  return HWY_DYNAMIC_DISPATCH(mix)(shape, training);
}

}  // namespace foreflow::dsp
#endif
