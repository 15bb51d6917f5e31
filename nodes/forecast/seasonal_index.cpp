#include "nodes/forecast/seasonal_index.hpp"

namespace foreflow {

void SeasonalIndex::restart(std::size_t period, const Kind& kind) {
  period_ = period;
  kind_ = kind;
  phase_ = 0;
  std::fill_n(means_.begin(), period, 0);
  std::fill_n(weights_.begin(), period, 0);
  energy_ = noise_ = seen_ = 0;
  shrinkage_ = 1;
}

void SeasonalIndex::learn(std::size_t age, double deviation) {
  const std::size_t centre = phase_ + period_ - age;
  const auto width = static_cast<double>(kind_.blur + 1);  // and so the weight of one cycle
  const double known = weights_[centre % period_];
  if (known >= width) {
    const double surprise = deviation - means_[centre % period_];
    seen_ = std::min(seen_ + 1, kind_.cycles * static_cast<double>(period_));
    noise_ += ((surprise * surprise * known / (known + 1)) - noise_) / seen_;
  }
  for (std::size_t i = 0; i <= 2 * kind_.blur; ++i) {
    const std::size_t phase = (centre + period_ + i - kind_.blur) % period_;
    const double share = static_cast<double>(1 + std::min(i, (2 * kind_.blur) - i)) / width;
    weights_[phase] = std::min(weights_[phase] + share, kind_.cycles * width);
    const double before = means_[phase];
    means_[phase] += (deviation - before) * share / weights_[phase];
    energy_ += (means_[phase] - before) * (means_[phase] + before);
  }
  if (phase_ == 0) {  // Rounding errors would otherwise pile up.
    energy_ = 0;
    for (std::size_t phase = 0; phase < period_; ++phase) energy_ += means_[phase] * means_[phase];
  }
  const double noise_energy =
      0.9 * noise_ * static_cast<double>(period_) / weights_[centre % period_];
  shrinkage_ = noise_energy < energy_ ? 1 - (noise_energy / energy_) : 0;
}

void SeasonalIndex::state(Archive& archive) {
  archive("means", means_);
  archive("weights", weights_);
  archive.counter("phase", phase_, means_.size());
  phase_ %= period_;
  archive("energy", energy_);
  archive("noise", noise_);
  archive("seen", seen_);
  archive("shrinkage", shrinkage_);
}

}  // namespace foreflow
