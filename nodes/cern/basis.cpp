#include "nodes/cern/basis.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/cern/basis.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include <numbers>

#include "framework/simd/matrix-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

void gaussians_of(std::span<const double> x, const double* centres, std::size_t pitch,
                  double falloff, double* out) {
  for (std::size_t k = 0; k < pitch; k += Pack::lanes) {
    Pack distance;
    for (std::size_t d = 0; d < x.size(); ++d) {
      const Pack difference = load(centres + (d * pitch) + k) - x[d];
      distance = mul_add(difference, difference, distance);
    }
    store(out + k, hn::Exp(Pack::Tag(), max(distance * -falloff, -700.0).raw));
  }
}

void waves_of(std::span<const double> x, const double* frequencies, std::size_t pitch,
              double amplitude, double* out) {
  constexpr double turn = 2 * std::numbers::pi;
  Product<double>{out, x.data(), frequencies, x.size(), pitch}.compute(1);
  for (std::size_t k = 0; k < pitch; k += Pack::lanes) {
    // Highway's sine is for small arguments only.
    const Pack turns = load(out + k) * (1 / turn);
    const Pack phase = (turns - hn::Round(turns.raw)) * turn;
    store(out + k, amplitude * Pack(hn::Sin(Pack::Tag(), phase.raw)));
    store(out + pitch + k, amplitude * Pack(hn::Cos(Pack::Tag(), phase.raw)));
  }
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

HWY_EXPORT(gaussians_of);
HWY_EXPORT(waves_of);

Basis::Basis(std::span<const double> vectors, std::size_t dimensions)
    : count_(vectors.size() / dimensions) {
  const std::size_t pitch = round_up(count_, 8);
  components_.resize(dimensions * pitch);
  results_.resize(2 * pitch);
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    components_[(i % dimensions * pitch) + (i / dimensions)] = vectors[i];
  }
}

void Basis::gaussians(std::span<const double> x, double falloff, double* out) {
  HWY_DYNAMIC_DISPATCH(gaussians_of)(x, components_.data(), results_.size() / 2, falloff,
                                     results_.data());
  std::copy_n(results_.data(), count_, out);
}

void Basis::waves(std::span<const double> x, double amplitude, double* out) {
  const std::size_t pitch = results_.size() / 2;
  HWY_DYNAMIC_DISPATCH(waves_of)(x, components_.data(), pitch, amplitude, results_.data());
  std::copy_n(results_.data() + pitch, count_, std::copy_n(results_.data(), count_, out));
}

}  // namespace foreflow::dsp
#endif
