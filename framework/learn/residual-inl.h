#if defined(FOREFLOW_LEARN_RESIDUAL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_LEARN_RESIDUAL_INL_H
#undef FOREFLOW_LEARN_RESIDUAL_INL_H
#else
#define FOREFLOW_LEARN_RESIDUAL_INL_H
#endif

#include "framework/learn/model.hpp"
#include "framework/simd/array-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// What a base prediction leaves of a signal.
template <class Real>
class Residual {
 public:
  /// Takes this frame's base; a missing one repeats the last.
  HWY_INLINE Real base(Real given) { return base_ = select(known(given), given, base_); }

  /// Missing if `truth` is. The first sample that is not 0 leaves nothing: no base could have known
  /// the signal's offset, and so large an error would take long to forget.
  HWY_INLINE Real operator()(Real truth) {
    if (HWY_LIKELY(all(started_ > 0.0))) return truth - base_;
    const Real residual = started_ * (truth - base_);
    started_ = select(abs(truth) > 0.0, 1.0, started_);
    return residual;
  }

  void state(Archive& archive) {
    transfer(archive, "base", base_);
    transfer(archive, "started", started_);
  }

 private:
  Real base_ = 0.0;
  Real started_ = 0.0;
};

/// The inverse of an error's expected power, which is how much a Kalman filter lets it count.
template <class Real>
class Precision {
 public:
  /// With an `error_memory` of 0, the power of what is predicted stands in for that of the error.
  explicit Precision(double error_memory)
      : rate_(1 / (1 + error_memory)), share_(error_memory > 0 ? 1 : 0) {}

  /// `takes_part` is 0 in a lane that is to stay as it is.
  HWY_INLINE Real operator()(Real target, Real error, Real takes_part = 1.0) {
    smooth(power_, target * target, takes_part * (1 / (1 + usual_level_memory)));
    smooth(error_power_, error * error, takes_part * rate_);
    // No error is expected to be more than 60 dB below the target.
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

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
