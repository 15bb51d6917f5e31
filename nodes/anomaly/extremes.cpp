#include "nodes/anomaly/extremes.hpp"

#include <bit>
#include <numeric>
#include <utility>

namespace foreflow {

Extremes::Extremes(std::size_t memory, std::size_t window, double margin)
    : window_(static_cast<double>(window)), margin_(margin), maxima_(memory / block), means_(memory / block) {
  sorted_.reserve(memory / block);
}

void Extremes::add(double value) {
  maximum_ = std::max(maximum_, value);
  sum_ += value;
  if (++count_ < block) return;
  maxima_.push(std::exchange(maximum_, -HUGE_VAL));
  means_.push(std::exchange(sum_, 0) / block);
  count_ = 0;
  rank();
}

void Extremes::rank() {
  const std::size_t count = maxima_.size();
  if (count < 2) return;
  const auto sort = [&](const dsp::Ring& ring) {
    sorted_.clear();
    for (std::size_t age = 0; age < count; ++age) sorted_.push_back(ring[age]);
    std::ranges::sort(sorted_);
  };
  sort(means_);
  usual_ = std::midpoint(sorted_[(count - 1) / 2], sorted_[count / 2]);
  sort(maxima_);
  const auto highest = [&](std::size_t rank) { return sorted_[std::max(count / 2, count - std::min(count, rank))] - usual_; };
  record_ = highest(1);
  // What has happened a dozen times, or has lasted for two blocks, is the new normal.
  credible_ = std::max({3.5 * highest(20), highest(12), 2 * (std::min(means_[0], means_[1]) - usual_)});
  // The maximum of a block says less about a measure that changes slowly.
  const auto octaves = static_cast<double>(std::bit_width(static_cast<std::size_t>(window_)) - 1);
  chance_ = 2.25 * (1 + (0.07 * octaves)) * (sorted_[3 * count / 4] - usual_);
}

double Extremes::score(double value, double floor) const {
  if (maxima_.size() < 2) return 0;
  const double record = std::max(record_, maximum_ - usual_);
  // Noise breaks records too, but only by a little. A bounded signal cannot reach `chance_` at all.
  const double limit = std::max(margin_ * std::min(record, credible_), std::min(chance_, 1.7 * record));
  const double doubt = 1 + ((1.2 + (0.12 * window_)) / static_cast<double>(maxima_.size()));
  return std::max(0.0, value - usual_) / ((std::max(limit, 0.0) * doubt) + floor);
}

void Extremes::state(Archive& archive) {
  archive.part("maxima", maxima_);
  archive.part("means", means_);
  archive("maximum", maximum_);
  archive("sum", sum_);
  archive.counter("count", count_, block);
  rank();
}

}  // namespace foreflow
