#if defined(FOREFLOW_SIMD_ELEMENTARY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_SIMD_ELEMENTARY_INL_H
#undef FOREFLOW_SIMD_ELEMENTARY_INL_H
#else
#define FOREFLOW_SIMD_ELEMENTARY_INL_H
#endif

#include <numbers>

#include "framework/simd/pack-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// The sum of z^k / (First + 2k)! for k below `Terms`.
template <int First, int Terms>
HWY_INLINE Pack alternate_taylor_terms(Pack z) {
  constexpr double coefficient = [] {
    double factorial = 1;
    for (int n = 2; n <= First; ++n) factorial *= n;
    return 1 / factorial;
  }();
  if constexpr (Terms == 1) {
    return coefficient;
  } else {
    return mul_add(alternate_taylor_terms<First + 2, Terms - 1>(z), z, coefficient);
  }
}

/// To a few units in the last place. Arguments beyond 700 in size count as that.
HWY_INLINE Pack exp(Pack x) {
  constexpr double rest_of_ln2 = 0x1.abc9e3b39803fp-56;
  x = max(min(x, 700.0), -700.0);
  const Pack rounded = mul_add(x, std::numbers::log2e, rounder);
  const Pack octaves = rounded - rounder;
  const Pack r = mul_add(octaves, -rest_of_ln2, mul_add(octaves, -std::numbers::ln2, x));
  return power_of_two(rounded) *
         mul_add(r, alternate_taylor_terms<1, 7>(r * r), alternate_taylor_terms<0, 7>(r * r));
}

struct SinCos {
  Pack sine;
  Pack cosine;
};

/// To a few units in the last place of 1. Arguments beyond 1e14 in size count as that.
HWY_INLINE SinCos sin_cos(Pack x) {
  constexpr double rest_of_pi = 0x1.1a62633145c07p-53;
  x = max(min(x, 1e14), -1e14);
  const Pack quarters = mul_add(x, 2 / std::numbers::pi, rounder) - rounder;
  const Pack r = mul_add(quarters, -rest_of_pi / 2, mul_add(quarters, -std::numbers::pi / 2, x));
  const Pack sine = r * alternate_taylor_terms<1, 8>(-r * r);
  const Pack cosine = alternate_taylor_terms<0, 9>(-r * r);
  // What is left after whole turns is from -2 to 2 quarters, which have this sine and cosine.
  const Pack left = quarters - ((quarters + (4 * rounder)) - (4 * rounder));
  const Pack across = left * (2.0 - abs(left));
  const Pack along = 1.0 - abs(left);
  return {mul_add(sine, along, cosine * across), mul_add(cosine, along, -sine * across)};
}

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
