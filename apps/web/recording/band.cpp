#include "apps/web/recording/band.hpp"

#include <algorithm>

namespace foreflow::web {

Band::Stretch Band::Stretch::of(std::span<const double> samples) {
  Stretch stretch;
  double sum = 0;
  for (const double x : samples) {
    if (!std::isfinite(x)) continue;
    stretch.count += 1;
    stretch.low = std::min(stretch.low, x);
    stretch.high = std::max(stretch.high, x);
    sum += x;
  }
  stretch.gaps = static_cast<double>(samples.size()) - stretch.count;
  stretch.mean = sum / std::max(stretch.count, 1.0);
  for (const double x : samples) {
    if (std::isfinite(x)) stretch.deviations += (x - stretch.mean) * (x - stretch.mean);
  }
  return stretch;
}

void Band::Stretch::merge(const Stretch& other) {
  gaps += other.gaps;
  if (other.count == 0) return;
  const double distance = other.mean - mean;
  const double share = other.count / (count + other.count);
  deviations += other.deviations + (distance * distance * count * share);
  mean += distance * share;
  count += other.count;
  low = std::min(low, other.low);
  high = std::max(high, other.high);
}

void Band::add(std::size_t frame, std::span<const double> samples) {
  if (stretches_.empty()) first_ = frame / step_;
  while (!samples.empty()) {
    const std::size_t count = std::min(samples.size(), step_ - (frame % step_));
    stretches_.resize((frame / step_) - first_ + 1);
    stretches_.back().merge(Stretch::of(samples.first(count)));
    samples = samples.subspan(count);
    frame += count;
    if (overflow_ == Overflow::coarsen) {
      if (stretches_.size() > most_) coarsen();
    } else if (stretches_.size() == 2 * most_) {
      stretches_.erase(stretches_.begin(), stretches_.begin() + static_cast<std::ptrdiff_t>(most_));
      first_ += most_;
    }
  }
}

void Band::coarsen() {
  std::vector<Stretch> pairs(((first_ + stretches_.size() + 1) / 2) - (first_ / 2));
  for (std::size_t i = 0; i < stretches_.size(); ++i)
    pairs[((first_ + i) / 2) - (first_ / 2)].merge(stretches_[i]);
  stretches_ = std::move(pairs);
  first_ /= 2;
  step_ *= 2;
}

Json Band::json(std::size_t most_stretches) const {
  Band band = *this;
  const std::size_t forgotten = stretches_.size() - std::min(stretches_.size(), most_);
  band.stretches_.erase(band.stretches_.begin(),
                        band.stretches_.begin() + static_cast<std::ptrdiff_t>(forgotten));
  band.first_ += forgotten;
  while (band.stretches_.size() > most_stretches) band.coarsen();

  const auto measured = [&](auto measure) {
    return packed(each_of(band.stretches_, [&](const Stretch& stretch) {
      return stretch.count > 0 ? std::invoke(measure, stretch) : NAN;
    }));
  };
  Json json{
      {"step", band.step_},
      {"first", band.first_ * band.step_},
      {"low", measured(&Stretch::low)},
      {"high", measured(&Stretch::high)},
      {"mean", measured(&Stretch::mean)},
      {"spread", measured([](const Stretch& s) { return std::sqrt(s.deviations / s.count); })}};
  if (std::ranges::any_of(band.stretches_, [](const Stretch& s) { return s.gaps > 0; }))
    json["gaps"] = packed_exactly(each_of(band.stretches_, &Stretch::gaps));
  return json;
}

}  // namespace foreflow::web
