#pragma once

#include "nodes/forecast/seasonal_index.hpp"
#include "nodes/forecast/series_node.hpp"
#include "nodes/forecast/trends.hpp"

namespace foreflow {

/// Several ways to take the seasons out of a series, the `Trends` of each result, and a `Jury`
/// that weighs them all.
class Bank {
 public:
  static double numbers(std::size_t ahead, std::size_t longest);

  Bank(std::size_t ahead, std::size_t longest);
  Bank(const Bank&) = delete;
  Bank& operator=(const Bank&) = delete;
  ~Bank() = default;

  /// Forgets the series. Seasons that multiply it are tried only if it is `positive`.
  void restart(Periods periods, bool positive);
  void update(double value);
  /// For each of the frames after the last. All are missing until there has been a value.
  void forecast(std::span<double> out);

  [[nodiscard]] bool suits(Periods periods, bool positive) const {
    return periods == periods_ && positive == positive_;
  }
  void state(Archive& archive);

 private:
  /// A seasonal adjustment. It has a short cycle, a long one on top of that, or neither.
  struct Adjustment {
    bool relative = false;
    const SeasonalIndex* shorter = nullptr;
    const SeasonalIndex* longer = nullptr;

    [[nodiscard]] double at(std::size_t ahead) const {
      return (shorter ? shorter->at(ahead) : 0) + (longer ? longer->at(ahead) : 0);
    }
  };
  static constexpr std::size_t most_adjustments = 8;

  void arrange(Periods periods, bool positive);
  void learn_seasons();
  void record_forecasts(bool to_be_judged);

  Periods periods_;
  bool positive_ = true;
  std::size_t used_ = 0;  ///< of the adjustments
  std::array<Adjustment, most_adjustments> adjustments_{};
  std::array<SeasonalIndex, most_adjustments> indices_;  ///< the one that each adjustment learns
  std::array<Trends, most_adjustments> trends_{};
  std::vector<double> priors_;
  std::vector<double> reaches_;  ///< of a damped slope, by horizon
  Jury jury_;

  dsp::Ring filled_;  ///< the series, with guesses in its gaps
  dsp::Ring known_;   ///< the series as it came
  dsp::MovingMean short_mean_;
  dsp::MovingMean long_mean_;
  double seen_ = 0;
};

}  // namespace foreflow
