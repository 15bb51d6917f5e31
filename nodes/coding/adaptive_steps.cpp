#include "nodes/coding/adaptive_steps.hpp"

#include <algorithm>
#include <array>

#include "framework/simd/portable.hpp"

namespace foreflow {
namespace {

/// log(p / (1 - p)) at the middle of the k-th of `count` equal parts.
double logistic_quantile(std::size_t k, std::size_t count) {
  // Stored codes depend on these, which 0.1.0 rounded to the farther neighbour.
  constexpr std::array<std::pair<std::size_t, std::size_t>, 5> misrounded{
      {{321, 512}, {502, 4096}, {1042, 4096}, {1680, 4096}, {2188, 4096}}};
  const double p = (static_cast<double>(k) + 0.5) / static_cast<double>(count);
  const auto [nearest, rest] = dsp::portable::log({p / (1 - p)});
  if (!std::ranges::contains(misrounded, std::pair(k, count))) return nearest;
  return std::nextafter(nearest, rest * HUGE_VAL);
}

}  // namespace

void AdaptiveSteps::prepare(std::size_t channels) {
  // The quantiles of a logistic law: close where samples are common, wide in the tails.
  const std::size_t count = std::size_t{1} << bits_;
  levels_.clear();
  borders_.clear();
  for (std::size_t k = 0; k < count; ++k) {
    levels_.push_back(1.2 * loading_ * logistic_quantile(k, count));
    if (k > 0) borders_.push_back((levels_[k - 1] + levels_[k]) / 2);
  }
  channels_.assign(channels, {});
}

double AdaptiveSteps::scale(const Channel& channel) const {
  return channel.fast + (steadiness_ * (channel.slow - channel.fast));
}

double AdaptiveSteps::encode(std::size_t channel, double sample) const {
  if (is_missing(sample)) return missing;
  return static_cast<double>(
      std::ranges::upper_bound(borders_, sample / scale(channels_[channel])) - borders_.begin());
}

bool AdaptiveSteps::is_code(double code) const {
  return is_missing(code) ||
         (code >= 0 && code < static_cast<double>(levels_.size()) && code == std::floor(code));
}

double AdaptiveSteps::decode(std::size_t channel, double code) {
  if (is_missing(code)) return missing;
  Channel& state = channels_[channel];
  const auto index = static_cast<std::size_t>(code);
  const double value = levels_[index] * scale(state);
  // An outermost level stands for everything beyond it, so it suggests a larger sample.
  const bool overloaded = index == 0 || index + 1 == levels_.size();
  const double magnitude =
      std::clamp(std::abs(value) * (overloaded ? 2 : 1), 1e-9, limits::magnitude);
  state.fast += attack_ * (magnitude - state.fast);
  state.slow += attack_ / 8 * (magnitude - state.slow);
  return value;
}

}  // namespace foreflow
