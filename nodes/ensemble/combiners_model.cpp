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
template <class Real>
class Mix {
 public:
  explicit Mix(const MixShape& shape)
      : shares_(shape.predictions, 1 / static_cast<double>(shape.predictions)),
        rate_(1 / (1 + shape.memory)),
        sharpness_(shape.sharpness),
        predictions_(shape.predictions),
        error_powers_(shape.predictions, least_power) {}

  [[nodiscard]] std::span<const Real> weights() const { return shares_; }

  HWY_INLINE Real predict(const Frame<Real>& frame) {
    frame.hold_inputs(predictions_);
    Real offset = 0.0;
    for (std::size_t i = 1; i < predictions_.size(); ++i) {
      offset = mul_add(shares_[i], predictions_[i] - predictions_[0], offset);
    }
    return prediction_ = residual_.base(predictions_[0]) + offset;
  }

  HWY_INLINE Real learn(const Frame<Real>& frame) {
    const Real truth = frame.target();
    const Real residual = residual_(truth);
    if (const auto present = known(truth); any(present) && !frame.frozen()) {
      reweigh(select(present, residual, 0.0), select(present, rate_, 0.0));
    }
    return truth - prediction_;
  }

  void state(Archive& archive) {
    transfer(archive, "weights", shares_.data(), shares_.size());
    transfer(archive, "predictions", predictions_.data(), predictions_.size());
    transfer(archive, "error_powers", error_powers_.data(), error_powers_.size());
    residual_.state(archive);
  }

 private:
  HWY_INLINE void reweigh(Real residual, Real rate) {
    const std::size_t count = predictions_.size();
    Real least = HUGE_VAL;
    for (std::size_t i = 0; i < count; ++i) {
      const Real error = residual - (predictions_[i] - predictions_[0]);
      smooth(error_powers_[i], mul_add(error, error, least_power), rate);
      least = min(least, error_powers_[i]);
    }
    Real sum = 0.0;
    for (std::size_t i = 0; i < count; ++i) {
      shares_[i] = raised(least / error_powers_[i], sharpness_);
      sum = sum + shares_[i];
    }
    const Real inverse = 1.0 / sum;
    for (Real& share : shares_) share = share * inverse;
  }

  HWY_INLINE static Real raised(Real base, std::size_t exponent) {
    Real result = 1.0;
    for (; exponent > 0; exponent /= 2, base = base * base) {
      if (exponent % 2 != 0) result = result * base;
    }
    return result;
  }

  Array<Real> shares_;
  double rate_;
  std::size_t sharpness_;
  Array<Real> predictions_;
  Array<Real> error_powers_;
  Residual<Real> residual_;
  Real prediction_ = 0.0;
};

/// A Kalman filter's regression of the first prediction's error on how the others differ from it,
/// and on the last two errors of some.
template <class Real, std::size_t Fixed>
class Stack {
 public:
  Stack(const StackShape& shape, const Training& training)
      : trainer_(Layout<Real, Fixed>(shape.regressors()), training),
        recalled_(shape.recalled),
        predictions_(shape.predictions),
        regressors_(trainer_.size()),
        precision_(shape.error_memory) {}

  Trainer<Real, Fixed>& trainer() { return trainer_; }

  HWY_INLINE Real predict(Frame<Real>& frame) {
    frame.hold_inputs(predictions_);
    for (std::size_t i = 1; i < predictions_.size(); ++i) {
      regressors_[i - 1] = predictions_[i] - predictions_[0];
    }
    correction_ = dot(trainer_.weights(), regressors_.data(), trainer_.layout());
    frame.require_sane(abs(correction_) <= 1e6 * limits::magnitude);
    return residual_.base(predictions_[0]) + correction_;
  }

  HWY_INLINE Real learn(const Frame<Real>& frame) {
    const Real truth = frame.target();
    const auto present = known(truth);
    const Real target = select(present, residual_(truth), 0.0);
    if (any(present)) {
      const Real takes_part = select(present, 1.0, 0.0);
      const Term<Real> term{regressors_.data(), target - correction_,
                            takes_part * precision_(target, target - correction_, takes_part)};
      const Real excitation = select(silence_.skipping_gaps(truth), 0.0, takes_part);
      if (!frame.frozen()) trainer_.learn({&term, 1}, excitation, takes_part);
    }
    Real* errors = regressors_.data() + predictions_.size() - 1;
    for (std::size_t i = 0; i < recalled_; ++i, errors += 2) {
      errors[1] = errors[0];
      errors[0] = select(present, target - (predictions_[i] - predictions_[0]), 0.0);
    }
    return truth - (predictions_[0] + correction_);
  }

  void state(Archive& archive) {
    trainer_.state(archive);
    transfer(archive, "predictions", predictions_.data(), predictions_.size());
    transfer(archive, "errors", regressors_.data() + predictions_.size() - 1, 2 * recalled_);
    residual_.state(archive);
    precision_.state(archive);
    silence_.state(archive);
  }

 private:
  Trainer<Real, Fixed> trainer_;
  SilenceDetector<Real> silence_;
  std::size_t recalled_;
  Array<Real> predictions_;
  Array<Real> regressors_;
  Residual<Real> residual_;
  Precision<Real> precision_;
  Real correction_ = 0.0;
};

Model mix(Channels channels, const MixShape& shape) {
  const auto make = [&]<class Real>(Variant<Real, 0>) {
    return make_model<Real, Mix<Real>>(channels, shape);
  };
  return in_lanes(channels) ? with_size<Pack>(0, make) : with_size<double>(0, make);
}

Model stack(Channels channels, const StackShape& shape, const Training& training) {
  const auto make = [&]<class Real, std::size_t Fixed>(Variant<Real, Fixed>) {
    return make_model<Real, Stack<Real, Fixed>>(channels, shape, training);
  };
  return in_lanes(channels) ? with_size<Pack>(0, make)
                            : with_size<double, 8, 16>(padded<double>(shape.regressors()), make);
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

Model make_mix(Channels channels, const MixShape& shape) {
  return FOREFLOW_DISPATCH(mix)(channels, shape);
}

Model make_stack(Channels channels, const StackShape& shape, const Training& training) {
  return FOREFLOW_DISPATCH(stack)(channels, shape, training);
}

}  // namespace foreflow::dsp
#endif
