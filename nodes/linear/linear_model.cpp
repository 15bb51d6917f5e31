#include "nodes/linear/linear_model.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/linear/linear_model.cpp"
#include <hwy/foreach_target.h>

#include "framework/learn/deferred_trainer-inl.h"
#include "nodes/linear/filters-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

Model linear(Channels channels, const LinearShape& shape, const Training& training) {
  const auto recursive = [&]<class Real, std::size_t Fixed>(Variant<Real, Fixed>) {
    return make_transversal<Real, Trainer<Real, Fixed>>(channels, shape, training);
  };
  const auto gradient = [&]<class Real, std::size_t Fixed>(Variant<Real, Fixed>) {
    return make_transversal<Real, DeferredTrainer<Real, Fixed>>(channels, shape, training);
  };
  const std::size_t taps = shape.taps();
  if (training.rule == Rule::gauss_newton) {
    return in_lanes(channels) ? with_size<Pack>(taps, recursive)
                              : with_size<double, 8, 16, 24, 32>(padded<double>(taps), recursive);
  }
  return in_lanes(channels) ? with_size<Pack, 16, 32>(taps, gradient)
                            : with_size<double, 16, 32>(padded<double>(taps), gradient);
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

Model make_linear(Channels channels, const LinearShape& shape, const Training& training) {
  return FOREFLOW_DISPATCH(linear)(channels, shape, training);
}

}  // namespace foreflow::dsp
#endif
