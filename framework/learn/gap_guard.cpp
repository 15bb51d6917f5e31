#include "framework/learn/gap_guard.hpp"

#include <algorithm>

#include "framework/learn/scaling.hpp"
#include "framework/node/elementwise.hpp"

namespace foreflow::dsp {

std::size_t GapGuard::memory(double rate) {
  return is_audio(rate) ? static_cast<std::size_t>(0.032 * std::min(rate, 48000.0)) : 512;
}

GapGuard::GapGuard(std::size_t channels, double rate, bool limits)
    : gaps_(channels, {missing, missing, missing}),
      recent_(channels * memory(rate), missing),
      limits_(limits) {}

void GapGuard::limit(double* prediction) const {
  constexpr double short_gap = 8;
  for (std::size_t c = 0; is_active() && c < gaps_.size(); ++c) {
    const auto [length, low, high] = gaps_[c];
    if (is_missing(length) || is_missing(low)) continue;
    // A trend is let through a short gap.
    const double margin = length <= short_gap ? (high - low) / 20 : 0;
    prediction[c] = std::min(std::max(prediction[c], low - margin), high + margin);
  }
}

void GapGuard::observe(const double* truth) {
  if (!limits_) return remember({truth, gaps_.size()});
  in_gaps_ = 0;
  for (std::size_t c = 0; c < gaps_.size(); ++c) {
    Gap& gap = gaps_[c];
    if (is_missing(truth[c]) && is_missing(gap.length)) open(c);
    gap.length = is_missing(truth[c]) ? gap.length + 1 : missing;
    in_gaps_ += is_missing(truth[c]) ? 1 : 0;
    recent_[oldest_ + c] = truth[c];
  }
  oldest_ = oldest_ + gaps_.size() == recent_.size() ? 0 : oldest_ + gaps_.size();
}

void GapGuard::open(std::size_t channel) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (std::size_t i = channel; i < recent_.size(); i += gaps_.size()) {
    low = recent_[i] < low ? recent_[i] : low;
    high = recent_[i] > high ? recent_[i] : high;
  }
  gaps_[channel] = low <= high ? Gap{0, low, high} : Gap{0, missing, missing};
}

void GapGuard::run(const double* truths, double* predictions, double* errors, std::size_t frames) {
  const std::size_t width = gaps_.size();
  const std::span<const double> samples(truths, frames * width);
  if (!limits_) return remember(samples);
  if (in_gaps_ + count_missing(samples) == 0) return remember(samples);
  for (std::size_t i = 0; i < samples.size(); i += width) {
    const bool limited = is_active();
    limit(predictions + i);
    for (std::size_t c = i; errors && limited && c < i + width; ++c)
      errors[c] = truths[c] - predictions[c];
    observe(truths + i);
  }
}

void GapGuard::remember(std::span<const double> samples) {
  for (samples = samples.last(std::min(samples.size(), recent_.size())); !samples.empty();) {
    const std::size_t count = std::min(samples.size(), recent_.size() - oldest_);
    std::copy_n(samples.data(), count, &recent_[oldest_]);
    oldest_ = (oldest_ + count) % recent_.size();
    samples = samples.subspan(count);
  }
}

void GapGuard::state(Archive& archive) {
  archive("recent", recent_.size(),
          [this](std::size_t i) -> double& { return recent_[(oldest_ + i) % recent_.size()]; });
  for (const auto& [name, field] :
       {std::pair("length", &Gap::length), {"low", &Gap::low}, {"high", &Gap::high}}) {
    archive(name, gaps_.size(),
            [this, field = field](std::size_t c) -> double& { return gaps_[c].*field; });
  }
  in_gaps_ = std::ranges::count_if(gaps_, [](const Gap& gap) { return !is_missing(gap.length); });
}

}  // namespace foreflow::dsp
