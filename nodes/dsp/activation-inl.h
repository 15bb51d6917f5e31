#if defined(FOREFLOW_DSP_ACTIVATION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_DSP_ACTIVATION_INL_H
#undef FOREFLOW_DSP_ACTIVATION_INL_H
#else
#define FOREFLOW_DSP_ACTIVATION_INL_H
#endif

#include <numbers>

#include "nodes/dsp/pack-inl.h"
#include "nodes/dsp/prnn.hpp"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// tanh or the logistic function, to 1e-15, with a single division. The modules of a PRNN wait for
/// each other's output, so the latency of this function sets the speed of a small network.
class Sigmoid {
 public:
  /// `centred` lowers the logistic function by a half, so that it too passes through the origin.
  Sigmoid(Activation kind, double slope, bool centred)
      : ceiling_(kind == Activation::logistic && centred ? 0.5 : 1),
        floor_(kind == Activation::tanh ? -1 : ceiling_ - 1),
        slope_(slope),
        octaves_((ceiling_ - floor_) * slope * std::numbers::log2e) {}

  /// The factor that turns a neuron's weighted sum into the argument of `operator()`.
  [[nodiscard]] double octaves() const { return octaves_; }
  [[nodiscard]] double steepest() const { return derivative((ceiling_ + floor_) / 2); }

  /// (ceiling 2^x + floor) / (2^x + 1), where 2^x is a power of two times a (5, 5) Pade approximant.
  template <class Real>
  HWY_INLINE Real operator()(Real x) const {
    constexpr double l = std::numbers::ln2;
    const Real rounded = x + rounder;
    const Real r = x - (rounded - rounder);
    const Real r2 = r * r;
    const Real even = mul_add(mul_add(r2, 30 * l * l * l * l, 3360 * l * l), r2, 30240.0);
    const Real odd = mul_add(mul_add(r2, l * l * l * l * l, 420 * l * l * l), r2, 15120 * l);
    const Real above = mul_add(r, odd, even);
    const Real below = mul_add(-r, odd, even);
    const Real power = power_of_two(max(min(rounded, rounder + 900), rounder - 900));
    return mul_add(above, ceiling_ * power, floor_ * below) / mul_add(above, power, below);
  }

  /// By the weighted sum, given the output.
  template <class Real>
  [[nodiscard]] HWY_INLINE Real derivative(Real y) const {
    return slope_ * (ceiling_ - y) * (y - floor_);
  }

 private:
  double ceiling_;
  double floor_;
  double slope_;
  double octaves_;
};

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
