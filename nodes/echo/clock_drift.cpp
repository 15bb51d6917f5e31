#include "nodes/echo/clock_drift.hpp"

#include <numbers>

namespace foreflow::dsp::echo {
namespace {

// Standard deviations, in frames for each frame.
constexpr double most_lateness = 2e-3;
// What a block adds to them; searched. They are large enough for a speaker that is being resampled.
constexpr double lateness_wander = 2e-5;
constexpr double rate_wander = 4e-6;

/// The mean rate is that of this part of the time so far, and of at most so many blocks.
constexpr double mean_share = 0.25;
constexpr double longest_mean = 500;
constexpr double return_blocks = 40;

constexpr double fastest_rate = 2e-3;
/// A little over a half, so that a delay at rest does not move the taps to and fro.
constexpr double largest_fraction = 0.55;

}  // namespace

ClockDrift::ClockDrift(const Geometry& geometry)
    : block_(static_cast<double>(geometry.block)),
      pace_(geometry.pace),
      delay_(2 * geometry.block),
      advance_(delay_),
      slope_(delay_),
      weighted_(delay_) {
  frequencies_.resize(delay_.size());
  for (std::size_t k = 0; k <= geometry.block; ++k) {
    frequencies_[k] = static_cast<float>(std::numbers::pi * static_cast<double>(k) / block_);
  }
  make_spectra();
}

std::ptrdiff_t ClockDrift::follow(const Bins& estimate, const Bins& error, const Reals& precision,
                                  double weight) {
  const std::size_t size = precision.size();
  for (std::size_t k = 0; k < size; ++k) slope_.real()[k] = frequencies_[k] * estimate.imag()[k];
  for (std::size_t k = 0; k < size; ++k) slope_.imag()[k] = -frequencies_[k] * estimate.real()[k];
  weigh(slope_, precision, weighted_);
  // The estimate spans two blocks, and the error one.
  const double information = weight * block_ * block_ * inner(weighted_, slope_) / 2;
  const double pull = weight * block_ * inner(weighted_, error);
  if (!std::isfinite(information + pull)) return 0;

  const double kept = 1 / (1 + (information * lateness_variance_));
  rate_variance_ -= covariance_ * covariance_ * information * kept;
  lateness_variance_ *= kept;
  covariance_ *= kept;
  rate_ = std::clamp(rate_ + (covariance_ * pull), -fastest_rate, fastest_rate);
  const double slide = std::clamp((lateness_variance_ * pull) + rate_, -fastest_rate, fastest_rate);
  fraction_ += block_ * slide;

  // The rate is too rough to coast on through a silence, so it returns to the mean of late.
  mean_blocks_ = std::min(mean_blocks_ + mean_share, longest_mean / pace_);
  mean_rate_ += (slide - mean_rate_) / mean_blocks_;
  rate_ += pace_ * (mean_rate_ - rate_) / return_blocks;

  // However long there is no echo to go by, the doubt stays bounded.
  if (lateness_variance_ < most_lateness * most_lateness) {
    lateness_variance_ +=
        (2 * covariance_) + rate_variance_ + (lateness_wander * lateness_wander / pace_);
    covariance_ += rate_variance_;
  }
  if (rate_variance_ < usual_rate * usual_rate) rate_variance_ += rate_wander * rate_wander * pace_;

  const double whole = std::abs(fraction_) > largest_fraction ? std::round(fraction_) : 0;
  fraction_ -= whole;
  make_spectra();
  return static_cast<std::ptrdiff_t>(whole);
}

void ClockDrift::clear_fraction() {
  fraction_ = 0;
  make_spectra();
}

/// exp(-i w fraction) from the tangent of half the angle, by Padé, which keeps the magnitude at 1.
void ClockDrift::make_spectra() {
  const auto half_fraction = static_cast<float>(fraction_ / 2);
  float* real = delay_.real();
  float* imag = delay_.imag();
  for (std::size_t k = 0; k < frequencies_.size(); ++k) {
    const float x = frequencies_[k] * half_fraction;
    const float opposite = x * (15 - (x * x));
    const float adjacent = 15 - (6 * x * x);
    const float scale = 2 * adjacent / ((opposite * opposite) + (adjacent * adjacent));
    real[k] = (scale * adjacent) - 1;
    imag[k] = -scale * opposite;
  }
  std::copy_n(real, delay_.size(), advance_.real());
  std::transform(imag, imag + delay_.size(), advance_.imag(), std::negate());
}

void ClockDrift::state(Archive& archive) {
  archive("fraction", fraction_);
  fraction_ = std::clamp(fraction_, -1.0, 1.0);  // even in a damaged file
  archive("rate", rate_);
  archive("mean_rate", mean_rate_);
  archive("mean_blocks", mean_blocks_);
  archive("lateness_variance", lateness_variance_);
  archive("covariance", covariance_);
  archive("rate_variance", rate_variance_);
  make_spectra();
}

}  // namespace foreflow::dsp::echo
