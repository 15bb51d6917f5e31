#pragma once

#include "framework/learn/ring.hpp"

namespace foreflow {

/// The last values of a series, both by age and by size.
class RankedRing {
 public:
  RankedRing() = default;
  explicit RankedRing(std::size_t capacity) : ring_(capacity) { ascending_.reserve(capacity); }

  void push(double value) {
    if (size() == ring_.capacity()) {
      ascending_.erase(
          std::lower_bound(ascending_.begin(), ascending_.end() - 1, ring_[size() - 1]));
    }
    ascending_.insert(std::ranges::upper_bound(ascending_, value), value);
    ring_.push(value);
  }

  double operator[](std::size_t age) const { return ring_[age]; }
  [[nodiscard]] std::size_t size() const { return ring_.size(); }
  [[nodiscard]] const std::vector<double>& ascending() const { return ascending_; }

  void state(Archive& archive) {
    ring_.state(archive);
    ascending_.clear();
    for (std::size_t age = 0; age < size(); ++age) ascending_.push_back(ring_[age]);
    std::ranges::stable_sort(ascending_);
  }

 private:
  dsp::Ring ring_;
  std::vector<double> ascending_;
};

}  // namespace foreflow
