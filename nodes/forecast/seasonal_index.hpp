#pragma once

#include "framework/learn/ring.hpp"

namespace foreflow {

/// What each phase of a cycle adds to a series, as in classical decomposition: the running mean of
/// the series' deviations from a centred moving average. It is shrunk toward none by as much as it
/// is noise (Miller and Williams, "Shrinkage estimators of time series seasonal factors", 2003).
class SeasonalIndex {
 public:
  struct Kind {
    bool relative;         ///< Deviations are shares of the average, rather than amounts.
    double cycles;         ///< how many it remembers
    std::size_t blur = 0;  ///< how many phases on each side share in a deviation
  };

  SeasonalIndex() = default;
  explicit SeasonalIndex(std::size_t longest) : means_(longest), weights_(longest) {}

  void restart(std::size_t period, const Kind& kind);
  /// Moves on by one frame.
  void advance() { phase_ = phase_ + 1 == period_ ? 0 : phase_ + 1; }
  /// Takes in the deviation that the series had `age` frames ago, which is less than a period.
  void learn(std::size_t age, double deviation);

  /// For `ahead` frames from now.
  [[nodiscard]] double at(std::size_t ahead) const {
    return shrinkage_ * means_[(phase_ + ahead) % period_];
  }
  /// Adds `scale(i)` times the index of `first + i` frames from now to each `out[i]`.
  template <class Scale>
  void add_to(std::span<double> out, std::size_t first, Scale scale) const {
    std::size_t phase = (phase_ + first) % period_;
    for (std::size_t i = 0; i < out.size(); ++i) {
      out[i] += scale(i) * shrinkage_ * means_[phase];
      phase = phase + 1 == period_ ? 0 : phase + 1;
    }
  }
  [[nodiscard]] std::size_t period() const { return period_; }

  /// The period and the kind are not stored.
  void state(Archive& archive);

 private:
  std::size_t period_ = 1;
  Kind kind_{};
  std::size_t phase_ = 0;
  std::vector<double> means_;
  std::vector<double> weights_;
  double energy_ = 0;  ///< of the means
  double noise_ = 0;   ///< the variance of a deviation
  double seen_ = 0;
  double shrinkage_ = 1;
};

}  // namespace foreflow
