#include "nodes/cern/expander_model.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/cern/expander_model.cpp"
#include <hwy/foreach_target.h>

#include "framework/learn/level-inl.h"
#include "framework/simd/elementary-inl.h"
#include "framework/simd/matrix-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

class Levels final : public Normaliser {
 public:
  Levels(std::size_t channels, double memory, double deviation)
      : levels_(round_up(channels, Pack::lanes) / Pack::lanes, Level<Pack>(memory)),
        channels_(channels),
        deviation_(deviation) {}

  void apply(std::span<const double> frames, double* scaled) override {
    for (std::size_t c = 0, width = channels_; c < width; c += Pack::lanes) {
      const std::size_t count = std::min(Pack::lanes, width - c);
      Level<Pack> level = levels_[c / Pack::lanes];  // in registers
      for (std::size_t i = c; i < frames.size(); i += width) {
        const Pack x = load(&frames[i], count);
        level.update(x);
        store(scaled + i, (x - level.mean()) * deviation_ * sqrt(level.inverse_power()), count);
      }
      levels_[c / Pack::lanes] = level;
    }
  }

  void state(Archive& archive) override {
    for (std::size_t c = 0; c < channels_; ++c) {
      archive.lane = c % Pack::lanes;
      archive.part("level" + std::to_string(c), levels_[c / Pack::lanes]);
    }
    archive.lane = 0;
  }

 private:
  Array<Level<Pack>> levels_;
  std::size_t channels_;
  double deviation_;
};

std::unique_ptr<Normaliser> normaliser(std::size_t channels, double memory, double deviation) {
  return std::make_unique<Levels>(channels, memory, deviation);
}

void gaussians_of(std::span<const double> x, const double* centres, std::size_t pitch,
                  double falloff, double* out) {
  for (std::size_t k = 0; k < pitch; k += Pack::lanes) {
    Pack distance;
    for (std::size_t d = 0; d < x.size(); ++d) {
      const Pack difference = load(centres + (d * pitch) + k) - x[d];
      distance = mul_add(difference, difference, distance);
    }
    store(out + k, exp(distance * -falloff));
  }
}

FOREFLOW_FLAT void waves_of(std::span<const double> x, const double* frequencies, std::size_t pitch,
                            double amplitude, double* out) {
  Product<double, Layout<double>>{out, x.data(), frequencies, x.size(), Layout<double>(pitch)}
      .compute();
  for (std::size_t k = 0; k < pitch; k += Pack::lanes) {
    const auto [sine, cosine] = sin_cos(load(out + k));
    store(out + k, amplitude * sine);
    store(out + pitch + k, amplitude * cosine);
  }
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

std::unique_ptr<Normaliser> make_normaliser(std::size_t channels, double memory, double deviation) {
  return FOREFLOW_DISPATCH(normaliser)(channels, memory, deviation);
}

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
  FOREFLOW_DISPATCH(gaussians_of)(x, components_.data(), results_.size() / 2, falloff,
                                  results_.data());
  std::copy_n(results_.data(), count_, out);
}

void Basis::waves(std::span<const double> x, double amplitude, double* out) {
  const std::size_t pitch = results_.size() / 2;
  FOREFLOW_DISPATCH(waves_of)(x, components_.data(), pitch, amplitude, results_.data());
  std::copy_n(results_.data() + pitch, count_, std::copy_n(results_.data(), count_, out));
}

}  // namespace foreflow::dsp
#endif
