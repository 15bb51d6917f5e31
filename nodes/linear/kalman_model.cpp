#include "nodes/linear/kalman_model.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/linear/kalman_model.cpp"
#include <hwy/foreach_target.h>

#include "framework/learn/residual-inl.h"
#include "nodes/linear/transversal-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

/// RLS as the Kalman filter of weights that take a random walk (Haykin, Adaptive Filter Theory).
template <class Real, std::size_t Fixed>
class Kalman : public Transversal<Real, Trainer<Real, Fixed>> {
  using Base = Transversal<Real, Trainer<Real, Fixed>>;

 public:
  Kalman(const KalmanShape& shape, const Training& training)
      : Base({.order = shape.order}, training), precision_(shape.error_memory) {}

  HWY_INLINE Real predict(Frame<Real>& frame) {
    const Real estimate = this->filter(level_.mean(), frame);
    return prediction_ = frame.has_base() ? residual_.base(frame.base()) + estimate
                                          : level_.mean() + level_.plausible(estimate);
  }

  HWY_INLINE Real learn(const Frame<Real>& frame) {
    const Real truth = frame.target();
    const Real mean = level_.mean();
    auto [sample, error, present] = this->admit(frame.has_base() ? residual_(truth) : truth, mean);
    Real target = sample - mean;
    if (!frame.has_base()) {  // A residual has no offset to follow.
      const auto first = this->follow(level_, sample);
      target = select(first, 0.0, target);
      error = select(first, 0.0, error);
    }
    const Real weight = present * precision_(target, select(present > 0.0, error, target));
    this->train(frame, error, weight, select(silence_(truth), 0.0, present));
    return truth - prediction_;
  }

  void state(Archive& archive) {
    Base::state(archive);
    archive.part("level", level_);
    residual_.state(archive);
    precision_.state(archive);
    silence_.state(archive);
  }

 private:
  SilenceDetector<Real> silence_;
  Level<Real> level_{usual_level_memory};
  Residual<Real> residual_;
  Precision<Real> precision_;
  Real prediction_ = 0.0;
};

Model kalman(Channels channels, const KalmanShape& shape, const Training& training) {
  const auto make = [&]<class Real, std::size_t Fixed>(Variant<Real, Fixed>) {
    return make_model<Real, Kalman<Real, Fixed>>(channels, shape, training);
  };
  return in_lanes(channels) ? with_size<Pack>(shape.order, make)
                            : with_size<double, 16, 24, 32, 40>(padded<double>(shape.order), make);
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

Model make_kalman(Channels channels, const KalmanShape& shape, const Training& training) {
  return FOREFLOW_DISPATCH(kalman)(channels, shape, training);
}

}  // namespace foreflow::dsp
#endif
