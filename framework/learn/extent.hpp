#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "framework/base/archive.hpp"

namespace foreflow::dsp {

/// The least and the greatest of the last values: between one and two spells of them.
class Extent {
 public:
  Extent() = default;
  explicit Extent(std::size_t spell) : spell_(spell) {}

  void add(double value) {
    if (std::isnan(value)) return;
    if (++filled_ == spell_) {
      lows_ = {HUGE_VAL, lows_[0]};
      highs_ = {-HUGE_VAL, highs_[0]};
      filled_ = 0;
    }
    lows_[0] = std::min(lows_[0], value);
    highs_[0] = std::max(highs_[0], value);
  }

  [[nodiscard]] double low() const { return std::min(lows_[0], lows_[1]); }
  [[nodiscard]] double high() const { return std::max(highs_[0], highs_[1]); }

  void state(Archive& archive) {
    archive("lows", lows_);
    archive("highs", highs_);
    archive.counter("filled", filled_, spell_);
  }

 private:
  std::size_t spell_ = 1;
  std::size_t filled_ = 0;
  std::array<double, 2> lows_{HUGE_VAL, HUGE_VAL};
  std::array<double, 2> highs_{-HUGE_VAL, -HUGE_VAL};
};

}  // namespace foreflow::dsp
