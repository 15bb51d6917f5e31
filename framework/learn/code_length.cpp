#include "framework/learn/code_length.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace foreflow::dsp {
namespace {

constexpr double memory = 24;  // frames; the best of a few on the training speech
/// The density at 0, for a variance of 1, is 1 over the root of this.
constexpr double peak_factor = 4.8191;
constexpr double most_steps = 0x1p32;

}  // namespace

void CodeLength::add(const double* targets, const double* estimates, std::size_t frames) {
  const std::size_t width = channels_.size();
  for (std::size_t c = 0; c < width; ++c) {
    Channel channel = channels_[c];  // in registers
    for (std::size_t i = c; i < frames * width && !std::isnan(channel.step); i += width) {
      const double error = targets[i] - estimates[i];
      if (!std::isnan(error)) channel.add(targets[i], error);
    }
    channels_[c] = channel;
  }
}

inline void CodeLength::Channel::add(double target, double error) {
  constexpr double rounder = 0x1.8p52;
  const double steps = target * per_step;
  if (step == 0 || (steps + rounder) - rounder != steps || std::abs(steps) > most_steps)
      [[unlikely]] {
    refine_step(target);
  }
  const double square = std::min((error * per_step) * (error * per_step), most_steps * most_steps);
  if (count++ == 0) variance = square;
  // With this floor, a certain value costs nothing.
  const double spread = std::max(peak_factor * variance, 1.0);
  const double base = 1 + (square * (peak_factor / 5) / spread);
  const double fourth = (base * base) * (base * base);
  product *= spread * fourth * fourth;
  variance = (variance * (1 - (1 / memory))) + (square * (1 / memory));
  for (; product > 0x1p400 && product < HUGE_VAL; exponent += 400) product *= 0x1p-400;
}

inline void CodeLength::Channel::refine_step(double target) {
  if (target == 0) return;
  int power = 0;
  const auto digits = static_cast<std::uint64_t>(std::abs(std::frexp(target, &power)) * 0x1p53);
  const double lowest_bit = std::ldexp(1.0, power - 53 + std::countr_zero(digits));
  const double finer = step == 0 ? lowest_bit : std::min(step, lowest_bit);
  variance *= (step / finer) * (step / finer);
  step = std::abs(target) <= most_steps * finer ? finer : NAN;
  per_step = 1 / step;
}

double CodeLength::bits_per_sample() const {
  double bits = 0;
  double count = 0;
  for (const Channel& channel : channels_) {
    if (std::isnan(channel.step)) return NAN;
    bits += (channel.exponent + std::log2(channel.product)) / 2;
    count += channel.count;
  }
  return count > 0 ? bits / count : NAN;
}

}  // namespace foreflow::dsp
