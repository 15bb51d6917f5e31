#pragma once

#include <algorithm>
#include <vector>

#include "framework/base/archive.hpp"

namespace foreflow::dsp {

/// The last values of a series, up to a fixed number of them.
class Ring {
 public:
  Ring() = default;
  explicit Ring(std::size_t capacity) : values_(capacity) {}

  void push(double value) {
    newest_ = newest_ == 0 ? values_.size() - 1 : newest_ - 1;
    values_[newest_] = value;
    size_ = std::min(size_ + 1, values_.size());
  }
  void replace_newest(double value) { values_[newest_] = value; }
  void clear() { size_ = 0; }

  /// The newest has age 0. Ages from `size()` on are not allowed.
  [[gnu::always_inline]] double operator[](std::size_t age) const { return values_[place(age)]; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t capacity() const { return values_.size(); }

  void state(Archive& archive) {
    archive("values", values_);
    archive.counter("newest", newest_, values_.size());
    archive.counter("size", size_, values_.size() + 1);
  }

 private:
  [[nodiscard, gnu::always_inline]] std::size_t place(std::size_t age) const {
    return newest_ + age < values_.size() ? newest_ + age : newest_ + age - values_.size();
  }

  std::vector<double> values_;
  std::size_t newest_ = 0;
  std::size_t size_ = 0;
};

/// The mean of the newest values of a ring, which is told of each.
class MovingMean {
 public:
  /// `length` must be below the ring's capacity. A shorter ring counts as far as it goes.
  double update(const Ring& ring, std::size_t length) {
    const std::size_t count = std::min(length, ring.size());
    if (until_refresh_ == 0) {  // Rounding errors would otherwise pile up.
      sum_ = 0;
      for (std::size_t age = 0; age < count; ++age) sum_ += ring[age];
      until_refresh_ = length - 1;
    } else {
      sum_ += ring[0] - (length < ring.size() ? ring[length] : 0);
      --until_refresh_;
    }
    return sum_ / static_cast<double>(count);
  }

  void state(Archive& archive) {
    archive("sum", sum_);
    archive.counter("until_refresh", until_refresh_, 1 << 30);
  }

 private:
  double sum_ = 0;
  std::size_t until_refresh_ = 0;
};

}  // namespace foreflow::dsp
