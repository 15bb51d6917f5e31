#if defined(FOREFLOW_PRNN_ACTIVATION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_PRNN_ACTIVATION_INL_H
#undef FOREFLOW_PRNN_ACTIVATION_INL_H
#else
#define FOREFLOW_PRNN_ACTIVATION_INL_H
#endif

#include <numbers>

#include "framework/simd/pack-inl.h"
#include "nodes/prnn/prnn_model.hpp"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// The activation Phi: the logistic function of (1) or tanh, to 1e-13, with a single division. The
/// modules of a PRNN wait for each other's output, so the latency of this function sets the speed
/// of a small network.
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

  /// (ceiling 2^x + floor) / (2^x + 1) for x = base + weight * input. 2^x is a power of two times a
  /// (5, 5) Pade approximant. The power is chosen from `guess`, so that it need not wait for
  /// `input`.
  HWY_INLINE Pack operator()(Pack base, Pack weight, Pack input, Pack guess) const {
    Pack rounded = mul_add(weight, guess, base) + rounder;
    Pack r = mul_add(weight, input, base - (rounded - rounder));
    // 0.5 would need a perfect guess; the approximant is good enough up to 0.8.
    if (const auto near = abs(r) <= 0.8; HWY_UNLIKELY(!all(near))) {
      rounded = select(near, rounded, mul_add(weight, input, base) + rounder);
      r = mul_add(weight, input, base - (rounded - rounder));
    }
    constexpr double l = std::numbers::ln2;
    // Beyond 900 octaves the function is flat, and the products below would overflow.
    const Pack power = power_of_two(max(min(rounded, rounder + 900), rounder - 900));
    const Pack r2 = r * r;
    const Pack even = mul_add(mul_add(r2, 30 * l * l * l * l, 3360 * l * l), r2, 30240.0);
    const Pack odd = mul_add(mul_add(r2, l * l * l * l * l, 420 * l * l * l), r2, 15120 * l);
    const Pack top = ceiling_ * power;
    return mul_add(odd, r * (top - floor_), even * (top + floor_)) /
           mul_add(odd, r * (power - 1.0), even * (power + 1.0));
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
