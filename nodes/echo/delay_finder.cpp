#include "nodes/echo/delay_finder.hpp"

#include <algorithm>

namespace foreflow::dsp {

DelayFinder::DelayFinder() {
  causes_.reserve(size);
  effects_.reserve(size);
}

void DelayFinder::add(double cause, double effect) {
  causes_.push_back(cause);
  effects_.push_back(effect);
  if (causes_.size() < size) return;
  add_block(cross_);
  causes_.clear();
  effects_.clear();
}

void DelayFinder::add_block(Bins& cross) {
  std::ranges::copy(spectrum_.of(causes_), cause_bins_.begin());
  const auto effect_bins = spectrum_.of(effects_);
  for (std::size_t k = 0; k < cross.size(); ++k) {
    cross[k] += effect_bins[k] * std::conj(cause_bins_[k]);
  }
}

std::optional<std::ptrdiff_t> DelayFinder::delay() {
  Bins cross = cross_;
  add_block(cross);
  for (auto& bin : cross) bin /= std::abs(bin) + 1e-300;
  const std::span<const double> correlation = spectrum_.inverse(cross);
  const auto peak = std::ranges::max_element(correlation, {}, [](double x) { return std::abs(x); });
  // Unrelated signals give values of about 1 / sqrt(size).
  if (std::abs(*peak) < 12 / std::sqrt(size)) return std::nullopt;
  const std::ptrdiff_t lag = peak - correlation.begin();
  return 2 * lag < std::ssize(correlation) ? lag : lag - std::ssize(correlation);
}

}  // namespace foreflow::dsp
