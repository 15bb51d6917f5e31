#include "nodes/linear/linear_model.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/linear/linear_model.cpp"
#include <hwy/foreach_target.h>

#include "framework/learn/deferred_trainer-inl.h"
#include "nodes/linear/linear_model-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

/// Beyond `most_lane_taps`, lanes would push the state out of the cache, and one channel fills the
/// vectors anyway.
template <template <class, std::size_t> class Learner, std::size_t... Sizes>
std::unique_ptr<Model> sized(const LinearShape& shape, const Training& training,
                             std::size_t most_lane_taps) {
  if constexpr (Pack::lanes > 1) {
    if (suits_lanes(shape.outputs()) && shape.taps() <= most_lane_taps) {
      return make_transversal<Pack, Learner<Pack, 0>>(shape, training);
    }
  }
  return with_fixed_size<Sizes...>(shape.taps(), [&](auto fixed) {
    return make_transversal<double, Learner<double, fixed>>(shape, training);
  });
}

std::unique_ptr<Model> linear(const LinearShape& shape, const Training& training) {
  if (training.rule == Rule::gauss_newton) {
    return sized<Trainer, 8, 16, 24, 32>(shape, training, 24);
  }
  return sized<DeferredTrainer, 16, 32>(shape, training, 128);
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
