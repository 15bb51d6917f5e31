#include "framework/simd/elementary.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "framework/simd/elementary.cpp"
#include <hwy/foreach_target.h>

// After foreach_target.h, which it needs.
#include <hwy/contrib/math/math-inl.h>

#include "framework/simd/array-inl.h"
#include "framework/simd/elementary-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

void sin_cos_of(std::span<const double> angles, double* sines, double* cosines) {
  for (std::size_t i = 0; i < angles.size(); i += Pack::lanes) {
    const std::size_t count = std::min(Pack::lanes, angles.size() - i);
    const auto [sine, cosine] = sin_cos(load(&angles[i], count));
    store(sines + i, sine, count);
    if (cosines) store(cosines + i, cosine, count);
  }
}

void decibels_of(std::span<double> ratios) {
  for (std::size_t i = 0; i < ratios.size(); i += Pack::lanes) {
    const std::size_t count = std::min(Pack::lanes, ratios.size() - i);
    const Pack ratio = load(&ratios[i], count);
    const Pack level = 10.0 * Pack(hn::Log10(Pack::Tag(), ratio.raw));
    store(&ratios[i], select(ratio > 0.0 && ratio < HUGE_VAL, level, NAN), count);
  }
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

void to_decibels(std::span<double> ratios) {
  FOREFLOW_DISPATCH(decibels_of)(ratios);
}

void sines_and_cosines(std::span<const double> angles, double* sines, double* cosines) {
  FOREFLOW_DISPATCH(sin_cos_of)(angles, sines, cosines);
}

}  // namespace foreflow::dsp
#endif
