#include "framework/simd/spectrum.hpp"

#include <numbers>
#include <unsupported/Eigen/FFT>

namespace foreflow::dsp {

struct Spectrum::Transform : Eigen::FFT<double> {};

Spectrum::Spectrum(std::size_t size)
    : transform_(std::make_unique<Transform>()), samples_(size), bins_((size / 2) + 1) {
  const auto length = static_cast<double>(size);
  for (std::size_t i = 0; i < size; ++i) {
    window_.push_back((1 - std::cos(2 * std::numbers::pi * static_cast<double>(i) / length)) /
                      std::sqrt(1.5 * length));
  }
  transform_->SetFlag(Transform::HalfSpectrum);
  of({});  // makes the plan
}

Spectrum::~Spectrum() = default;

std::span<const std::complex<double>> Spectrum::of(std::span<const double> samples) {
  double sum = 0;
  double count = 0;
  for (const double sample : samples) {
    if (std::isnan(sample)) continue;
    sum += sample;
    ++count;
  }
  std::ranges::fill(samples_, 0);
  const std::size_t margin = (samples_.size() - samples.size()) / 2;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (!std::isnan(samples[i])) {
      samples_[margin + i] = (samples[i] - (sum / count)) * window_[margin + i];
    }
  }
  transform_->fwd(bins_.data(), samples_.data(), std::ssize(samples_));
  return bins_;
}

void Spectrum::add_power(std::span<const double> samples, std::span<double> power) {
  const auto bins = of(samples);
  for (std::size_t k = 0; k < bins.size(); ++k) power[k] += std::norm(bins[k]);
}

}  // namespace foreflow::dsp
