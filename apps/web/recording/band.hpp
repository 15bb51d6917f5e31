#pragma once

#include <cmath>

#include "apps/web/packed.hpp"

namespace foreflow::web {

/// A signal in constant memory: the extremes, the moments and the gaps of each stretch of it.
class Band {
 public:
  /// What it does to stay within its stretches.
  enum class Overflow : std::uint8_t { coarsen, forget };
  static constexpr std::size_t bytes_a_stretch = 16;

  /// Stretches begin at the multiples of `step`, which is a power of two.
  Band(std::size_t step, std::size_t most_stretches, Overflow overflow)
      : step_(step), most_(most_stretches), overflow_(overflow) {}

  /// `frame` is that of the first sample. It follows on from the last call.
  void add(std::size_t frame, std::span<const double> samples);
  [[nodiscard]] Json json(std::size_t most_stretches) const;

 private:
  struct Stretch {
    static Stretch of(std::span<const double> samples);
    void merge(const Stretch& other);

    double count = 0;
    double gaps = 0;
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    double mean = 0;
    double deviations = 0;  ///< their sum of squares
  };

  void coarsen();

  std::size_t step_;
  std::size_t most_;
  Overflow overflow_;
  std::size_t first_ = 0;  ///< in steps
  std::vector<Stretch> stretches_;
};

}  // namespace foreflow::web
