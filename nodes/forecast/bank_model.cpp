#include "nodes/forecast/bank.hpp"

#include "framework/node/elementwise.hpp"

namespace foreflow {
namespace {

// Every constant in this file was searched on the tuning series of docs/forecasting.md.
constexpr std::size_t each_horizon = 2;
constexpr double slow_cycles = 20;
constexpr double long_cycles = 5;
constexpr double long_prior = 4.4;
constexpr Jury::Severity severity{.own = 0.9, .all = 2, .first = 8};

/// A share of the level below this would make the adjusted series all noise.
double factor_of(double index) {
  return std::max(1 + index, 0.01);
}

/// The mean of one period about the frame of age `period / 2`.
double centred(double mean, const dsp::Ring& series, std::size_t period) {
  if (period % 2 != 0) return mean;
  return mean + ((series[period] - series[0]) / static_cast<double>(2 * period));
}

}  // namespace

double Bank::numbers(std::size_t ahead, std::size_t longest) {
  return (Horizons::records(ahead, each_horizon) * most_adjustments * Trends::count) +
         static_cast<double>(ahead + (2 * (most_adjustments + 1) * longest));
}

Bank::Bank(std::size_t ahead, std::size_t longest)
    : priors_(most_adjustments * Trends::count),
      reaches_(ahead + 1),
      jury_(ahead, each_horizon, priors_.size()),
      filled_(longest + 1),
      known_(longest + 1) {
  std::fill(indices_.begin() + 1, indices_.end(), SeasonalIndex(longest));
  for (std::size_t h = 1; h <= ahead; ++h) reaches_[h] = Trends::reach_after(reaches_[h - 1]);
  restart({}, true);
}

void Bank::arrange(Periods periods, bool positive) {
  periods_ = periods;
  positive_ = positive;
  used_ = 0;
  const auto add = [&](const Adjustment& adjustment, double prior) {
    for (std::size_t i = 0; i < Trends::count; ++i)
      priors_[(used_ * Trends::count) + i] = prior * Trends::prior(i);
    adjustments_[used_++] = adjustment;
  };
  const auto index = [&](std::size_t period, const SeasonalIndex::Kind& kind) {
    indices_[used_].restart(period, kind);
    return &indices_[used_];
  };
  add({}, 1);
  if (periods.shorter == 1) return;
  for (const bool relative : {false, true}) {
    if (relative && !positive) break;
    const SeasonalIndex* slow = index(periods.shorter, {relative, slow_cycles});
    add({relative, slow}, 1);
    add({relative, index(periods.shorter, {relative, periods.longer > 1 ? 1.4 : 3})}, 1);
    if (periods.longer == 1) continue;
    add({relative, slow, index(periods.longer, {relative, long_cycles})}, long_prior);
  }
  // A long cycle is seen too seldom to be learned phase by phase, and is often smooth.
  if (const std::size_t blur = periods.shorter / 40; blur > 0)
    add({false, index(periods.shorter, {false, slow_cycles, blur})}, 1);
}

void Bank::restart(Periods periods, bool positive) {
  arrange(periods, positive);
  trends_ = {};
  jury_.restart(used_ * Trends::count);
  filled_.clear();
  known_.clear();
  short_mean_ = long_mean_ = {};
  seen_ = 0;
}

void Bank::update(double value) {
  if (is_missing(value) && filled_.size() == 0) return;
  double guess = value;
  if (is_missing(value)) forecast({&guess, 1});
  filled_.push(guess);
  known_.push(value);
  seen_ += 1;
  const auto shorter = static_cast<double>(periods_.shorter);
  const auto longer = static_cast<double>(periods_.longer);
  jury_.judge(value, std::max({60.0, 10 * shorter, 3 * longer}));
  learn_seasons();
  const double slope_memory = std::max(200.0, 20 * shorter);
  vectorised([&] {
    for (std::size_t a = 0; a < used_; ++a) {
      const double index = adjustments_[a].at(0);
      if (!adjustments_[a].relative) {
        trends_[a].update(value - index, 1, slope_memory);
        continue;
      }
      // A quiet phase, such as the night, says little about the level.
      const double telling = std::min(1.0, factor_of(index) / 0.7);
      trends_[a].update(value / factor_of(index), telling * telling, slope_memory);
    }
    record_forecasts(!is_missing(value) && seen_ >= std::max(3.0, 1.5 * shorter));
  });
}

void Bank::learn_seasons() {
  const double short_mean = short_mean_.update(filled_, periods_.shorter);
  const double long_mean = long_mean_.update(filled_, periods_.longer);
  for (std::size_t a = 1; a < used_; ++a) {
    const Adjustment& adjustment = adjustments_[a];
    const std::size_t period = indices_[a].period();
    const std::size_t age = period / 2;
    indices_[a].advance();
    if (filled_.size() <= 2 * age || is_missing(known_[age])) continue;
    const double mean = centred(adjustment.longer ? long_mean : short_mean, filled_, period);
    if (adjustment.relative && mean <= 0) continue;
    double deviation = adjustment.relative ? (known_[age] / mean) - 1 : known_[age] - mean;
    if (adjustment.longer)
      deviation -= adjustment.shorter->at(periods_.shorter - (age % periods_.shorter));
    indices_[a].learn(age, deviation);
  }
}

void Bank::record_forecasts(bool to_be_judged) {
  for (std::size_t k = 0; k < jury_.horizons().size(); ++k) {
    const std::size_t h = jury_.horizons()[k].learned;
    double* forecasts = jury_.forecasts(k).data();
    forecasts[0] = missing;
    for (std::size_t a = 0; to_be_judged && a < used_; ++a) {
      const bool relative = adjustments_[a].relative;
      const double index = adjustments_[a].at(h);
      trends_[a].forecast(static_cast<double>(h), reaches_[h], relative ? factor_of(index) : 1,
                          relative ? 0 : index, forecasts + (a * Trends::count));
    }
  }
}

void Bank::forecast(std::span<double> out) {
  const double origin = filled_.size() > 0 ? filled_[0] : missing;
  std::ranges::fill(out, 0);
  jury_.deliberate(severity);
  for (std::size_t k = 0; k < jury_.horizons().size() && jury_.horizons()[k].first <= out.size();
       ++k) {
    const std::size_t first = jury_.horizons()[k].first;
    const auto band = out.first(std::min(out.size(), jury_.horizons()[k].last)).subspan(first - 1);
    const double* weights = jury_.weights(k, priors_).data();
    vectorised([&] {
      for (std::size_t a = 0; a < used_; ++a) {
        const auto sums = trends_[a].weighted(weights + (a * Trends::count), origin);
        const auto course = [&, &line = sums.first](std::size_t i) {
          return line.level + (static_cast<double>(first + i) * line.slope) +
                 (reaches_[first + i] * line.local_slope);
        };
        const auto scale = [&, weight = sums.second](std::size_t i) {
          return adjustments_[a].relative ? (weight * origin) + course(i) : weight;
        };
        for (std::size_t i = 0; i < band.size(); ++i) band[i] += course(i);
        for (const SeasonalIndex* index : {adjustments_[a].shorter, adjustments_[a].longer}) {
          if (index) index->add_to(band, first, scale);
        }
      }
    });
  }
  for (double& forecast : out) forecast += origin;
}

void Bank::state(Archive& archive) {
  Periods periods = periods_;
  double positive = positive_ ? 1 : 0;
  periods.state(archive, filled_.capacity() - 1);
  archive("positive", positive);
  if (!suits(periods, positive != 0)) restart(periods, positive != 0);
  for (std::size_t a = 0; a < most_adjustments; ++a) {
    archive.part("trends" + std::to_string(a), trends_[a]);
    if (a > 0) archive.part("index" + std::to_string(a), indices_[a]);
  }
  archive.part("jury", jury_);
  archive.part("filled", filled_);
  archive.part("known", known_);
  archive.part("short_mean", short_mean_);
  archive.part("long_mean", long_mean_);
  archive("seen", seen_);
}

}  // namespace foreflow
