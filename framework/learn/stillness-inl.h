#if defined(FOREFLOW_LEARN_STILLNESS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_LEARN_STILLNESS_INL_H
#undef FOREFLOW_LEARN_STILLNESS_INL_H
#else
#define FOREFLOW_LEARN_STILLNESS_INL_H
#endif

#include "framework/simd/array-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// Notices when a signal stands still, as in digital silence. There is then nothing to learn, so a
/// trainer should forget nothing either, or it would meet the next onset knowing nothing.
template <class Real>
class Stillness {
 public:
  /// Whether `sample` and the few before it are all equal.
  HWY_INLINE auto operator()(Real sample) {
    repeats_ = select(sample == last_, repeats_ + 1.0, 0.0);
    last_ = sample;
    return repeats_ > 3.0;
  }

  void state(Archive& archive) {
    transfer(archive, "last_sample", last_);
    transfer(archive, "repeats", repeats_);
  }

 private:
  Real last_ = 0.0;
  Real repeats_ = 0.0;
};

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
