#include "nodes/dsp/linear.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/dsp/linear.cpp"
#include <hwy/foreach_target.h>

#include "nodes/dsp/linear-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

std::unique_ptr<Model> linear(const LinearShape& shape, const Training& training) {
  if constexpr (Pack::lanes > 1) {
    // Lanes would push a large covariance out of the cache, and it fills the vectors anyway.
    const std::size_t most_taps = training.rule == Rule::gauss_newton ? 24 : 128;
    if (suits_lanes(shape.outputs()) && shape.taps() <= most_taps) {
      return make_transversal<Pack, Trainer<Pack, 0>>(shape, training);
    }
  }
  return with_fixed_size<8, 16, 24, 32>(shape.taps(), [&](auto fixed) {
    return make_transversal<double, Trainer<double, fixed>>(shape, training);
  });
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

HWY_EXPORT(linear);

std::unique_ptr<Model> make_linear(const LinearShape& shape, const Training& training) {
  return HWY_DYNAMIC_DISPATCH(linear)(shape, training);
}

}  // namespace foreflow::dsp
#endif
