#if defined(FOREFLOW_LEARN_RESIDUAL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_LEARN_RESIDUAL_INL_H
#undef FOREFLOW_LEARN_RESIDUAL_INL_H
#else
#define FOREFLOW_LEARN_RESIDUAL_INL_H
#endif

#include "framework/learn/channels-inl.h"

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

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
