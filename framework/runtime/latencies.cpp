#include "framework/runtime/latencies.hpp"

#include <algorithm>
#include <cmath>

namespace foreflow {

void Latencies::add(std::chrono::duration<double, std::micro> delay) {
  const double bin = std::ceil(bins_per_octave * std::log2(std::max(delay.count(), 1.0)));
  ++counts_[std::min(static_cast<std::size_t>(bin), counts_.size() - 1)];
  ++total_;
}

std::map<std::string, double> Latencies::figures() const {
  if (total_ == 0) return {};
  const auto percentile = [this](std::size_t percent) {
    std::size_t bin = 0;
    for (std::size_t seen = counts_[0]; 100 * seen < percent * total_;) seen += counts_[++bin];
    return std::ceil(std::exp2(static_cast<double>(bin) / bins_per_octave));
  };
  return {{"median_us", percentile(50)}, {"p99_us", percentile(99)}, {"max_us", percentile(100)}};
}

}  // namespace foreflow
