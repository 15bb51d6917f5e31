#if defined(FOREFLOW_PRNN_TRAINED_CELL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_PRNN_TRAINED_CELL_INL_H
#undef FOREFLOW_PRNN_TRAINED_CELL_INL_H
#else
#define FOREFLOW_PRNN_TRAINED_CELL_INL_H
#endif

#include "framework/simd/floats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// The (3, 2) Pade approximant of tanh, which reaches 1, with a slope of 0, at 3.
HWY_INLINE Floats squash(Floats x) {
  x = clip(x, 3.0F);
  const Floats square = x * x;
  return x * (square + 27.0F) / mul_add(square, 9.0F, 27.0F);
}

HWY_INLINE Floats squash_slope(Floats x) {
  x = clip(x, 3.0F);
  const Floats root = (9.0F - (x * x)) / mul_add(x * x, 3.0F, 9.0F);
  return root * root;
}

/// From 0 to 1.
HWY_INLINE Floats gate(Floats x) {
  return mul_add(squash(x), 0.5F, 0.5F);
}

HWY_INLINE Floats gate_slope(Floats x) {
  return squash_slope(x) * 0.5F;
}

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
