#include "nodes/anomaly/extremes.hpp"

#include <array>
#include <bit>
#include <numeric>
#include <utility>

namespace foreflow {

Extremes::Extremes(std::size_t memory, std::size_t window, double margin, std::size_t rank)
    : window_(static_cast<double>(window)),
      margin_(margin),
      rank_(rank),
      maxima_(memory / block),
      means_(memory / block) {}

void Extremes::add(double value) {
  maximum_ = std::max(maximum_, value);
  sum_ += value;
  if (++count_ < block) return;
  maxima_.push(std::exchange(maximum_, -HUGE_VAL));
  means_.push(std::exchange(sum_, 0) / block);
  count_ = 0;
  summarise();
}

void Extremes::summarise() {
  const std::size_t count = std::min(maxima_.size(), means_.size());
  if (count < 2) return;
  usual_ = std::midpoint(means_.ascending()[(count - 1) / 2], means_.ascending()[count / 2]);
  const auto highest = [&](std::size_t rank) {
    return maxima_.ascending()[std::max(count / 2, count - std::min(count, rank))] - usual_;
  };
  record_ = highest(1);
  double lasting = -HUGE_VAL;
  for (std::size_t age = 1; age < count && window_ < block / 2.0; ++age)
    lasting = std::max(lasting, std::min(means_[age - 1], means_[age]));
  // What has happened a dozen times, or has lasted for two blocks, is the new normal.
  credible_ = std::max({3.4 * highest(rank_), margin_ * highest(12), 1.2 * (lasting - usual_),
                        3 * (std::min(means_[0], means_[1]) - usual_)});
  // The maximum of a block says less about a measure that changes slowly.
  const auto octaves = static_cast<double>(std::bit_width(static_cast<std::size_t>(window_)) - 1);
  const double typical = highest(std::max<std::size_t>(count / 4, 5));
  // After the spread has grown, the last few blocks know better.
  std::array<double, 7> latest{};
  latest.fill(HUGE_VAL);
  const std::size_t few = std::min(count, latest.size());
  for (std::size_t age = 0; age < few; ++age) latest[age] = maxima_[age];
  std::ranges::sort(latest);
  chance_ = 2.25 * (1 + (0.07 * octaves)) * std::max(typical, latest[(few - 1) / 2] - usual_);
}

double Extremes::score(double value, double floor) const {
  if (maxima_.size() < 2) return early_score(value, floor);
  const double record = std::max(record_, maximum_ - usual_);
  // Noise breaks records too, but only by a little. A bounded signal cannot reach `chance_` at all.
  const double limit =
      std::max(std::min(margin_ * record, credible_), std::min(chance_, 1.7 * record));
  const double doubt = 1 + ((1.2 + (0.12 * window_)) / static_cast<double>(maxima_.size()));
  return std::max(0.0, value - usual_) / ((std::max(limit, 0.0) * doubt) + floor);
}

/// With little to go by, only what is far beyond all of it counts.
double Extremes::early_score(double value, double floor) const {
  const auto count = static_cast<double>((maxima_.size() * block) + count_);
  if (count < 4 * window_) return 0;
  const bool has_block = maxima_.size() > 0;
  const double mean = (sum_ + (has_block ? block * means_[0] : 0)) / count;
  const double record = std::max(maximum_, has_block ? maxima_[0] : maximum_) - mean;
  return std::max(0.0, value - mean) / (((3 + (100 / count)) * std::max(record, 0.0)) + floor);
}

void Extremes::state(Archive& archive) {
  archive.part("maxima", maxima_);
  archive.part("means", means_);
  archive("maximum", maximum_);
  archive("sum", sum_);
  archive.counter("count", count_, block);
  summarise();
}

}  // namespace foreflow
