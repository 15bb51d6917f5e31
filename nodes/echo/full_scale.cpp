#include "nodes/echo/full_scale.hpp"

#include <limits>

namespace foreflow::dsp::echo {
namespace {

/// Frames over which the mean and the variance are measured: 16 s at 16 kHz.
constexpr double memory = 1 << 18;
/// Below the last bit of 24-bit sound.
constexpr double faintest = 0x1p-24;
/// A unit that has served for so many blocks did not come from one wild sample, and never shrinks.
constexpr double full_tenure = 64;
/// Keeps the square of the gain, and of its ratio to another, finite.
constexpr int least_exponent = -250;

}  // namespace

double FullScale::update(std::span<const double> block) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  // One wild sample must not move the mean for minutes.
  const double limit = gain_ > 0 ? headroom / gain_ : infinity;
  const double mean = mean_;
  double low = infinity;
  double high = -infinity;
  std::size_t count = 0;
  double sum = 0;
  double squares = 0;
  for (const double sample : block) {
    if (std::isnan(sample)) continue;
    low = std::min(low, sample);
    high = std::max(high, sample);
    const double deviation = std::clamp(sample - mean, -limit, limit);
    sum += deviation;
    squares += deviation * deviation;
    ++count;
  }
  peak_ = 0;
  if (count > 0) follow_offset(static_cast<double>(count), sum, squares);
  if (low >= high) return 1;

  peak_ = std::max(high - offset_, offset_ - low);
  if (tenure_ < full_tenure) tenure_ += peak_ * gain_ < faintest ? -1 : 1;
  if (tenure_ >= 0 && peak_ * gain_ <= headroom) return 1;
  const double before = gain_;
  gain_ = std::ldexp(1, -std::max(std::ilogb(peak_), least_exponent));
  tenure_ = 0;
  return before > 0 ? gain_ / before : 1;
}

/// An offset that followed the mean would take the lowest frequencies out of the signal. So it is 0
/// where that will do, and else moves only when it is well out.
void FullScale::follow_offset(double count, double sum, double squares) {
  count_ = std::min(count_ + count, memory);
  const double step = sum / count_;
  mean_ += step;
  variance_ = std::max(variance_ + ((squares - (count * variance_)) / count_) - (step * step), 0.0);
  // Four standard errors, if the samples are independent.
  const double chance = 4 / std::sqrt(count_);
  const double negligible = std::sqrt(variance_) * std::max(tolerance_, chance);
  if (std::abs(mean_) < negligible * (offset_ == 0 ? 1 : 0.5)) {
    offset_ = 0;
  } else if (std::abs(mean_ - offset_) > negligible / 4) {
    offset_ = mean_;
  }
}

void FullScale::state(Archive& archive) {
  archive("offset", offset_);
  archive("gain", gain_);
  archive("tenure", tenure_);
  archive("count", count_);
  archive("mean", mean_);
  archive("variance", variance_);
}

}  // namespace foreflow::dsp::echo
