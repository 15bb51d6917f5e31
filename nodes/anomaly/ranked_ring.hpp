#pragma once

#include <span>

#include "framework/learn/ring.hpp"

namespace foreflow {

/// The last values of a series, both by age and by size.
class RankedRing {
 public:
  RankedRing() = default;
  explicit RankedRing(std::size_t capacity) : ring_(capacity), ascending_(capacity) {}

  void push(double value) {
    const auto first = ascending_.begin();
    auto end = first + std::ssize(ascending());
    if (end == ascending_.end()) {
      const auto oldest = std::lower_bound(first, end - 1, ring_[size() - 1]);
      end = std::shift_left(oldest, end, 1);
    }
    const auto place = std::upper_bound(first, end, value);
    std::copy_backward(place, end, end + 1);
    *place = value;
    ring_.push(value);
  }

  double operator[](std::size_t age) const { return ring_[age]; }
  [[nodiscard]] std::size_t size() const { return ring_.size(); }
  [[nodiscard]] std::span<const double> ascending() const { return {ascending_.data(), size()}; }

  void state(Archive& archive) {
    ring_.state(archive);
    for (std::size_t age = 0; age < size(); ++age) ascending_[age] = ring_[age];
    std::ranges::stable_sort(std::span(ascending_).first(size()));
  }

 private:
  dsp::Ring ring_;
  std::vector<double> ascending_;
};

}  // namespace foreflow
