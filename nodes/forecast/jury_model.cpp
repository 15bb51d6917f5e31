#include "nodes/forecast/jury.hpp"

#include "framework/node/elementwise.hpp"

namespace foreflow {
namespace {

[[gnu::always_inline]] inline double least_of(const double* values, std::size_t count) {
  Jury::Row least;
  least.fill(HUGE_VAL);
  for (std::size_t i = 0; i < count; i += Jury::lanes) {
#pragma GCC unroll 1
    for (std::size_t j = 0; j < Jury::lanes; ++j)
      least[j] = values[i + j] < least[j] ? values[i + j] : least[j];
  }
  return std::ranges::min(least);
}

}  // namespace

Jury::Jury(std::size_t ahead, std::size_t each, std::size_t most_rivals)
    : horizons_(ahead, each, most_rivals),
      rivals_(most_rivals),
      losses_(horizons_.size() * most_rivals),
      counts_(horizons_.size()),
      own_scales_(horizons_.size()),
      least_losses_(horizons_.size()),
      shared_penalties_(most_rivals),
      weights_(most_rivals) {}

void Jury::restart(std::size_t rivals) {
  rivals_ = rivals;
  horizons_.restart(rivals);
  std::ranges::fill(losses_, 0);
  std::ranges::fill(counts_, 0);
}

void Jury::judge(double truth, double memory) {
  horizons_.advance();
  if (is_missing(truth)) return;
  vectorised([this, truth, memory, rivals = rivals_] {
    for (std::size_t k = 0; k < horizons_.size(); ++k) {
      const double* forecasts = horizons_.record(k).data();
      if (is_missing(forecasts[0])) continue;
      double* losses = &losses_[k * rivals];
      // The first errors were made knowing little, so they fade sooner.
      const double kept = 1 - (1 / std::min(memory, 30 + (2.7 * counts_[k])));
      // A shock that all have missed would only blur the differences between them.
      const double bound = 10 * losses[0] / counts_[k];
      double shared = std::abs(truth - forecasts[0]) > bound ? HUGE_VAL : 0;
      for (std::size_t i = 0; shared > 0 && i < rivals; ++i)
        shared = std::min(shared, std::max(0.0, std::abs(truth - forecasts[i]) - bound));
      for (std::size_t i = 0; i < rivals; ++i)
        losses[i] = (kept * losses[i]) + (std::abs(truth - forecasts[i]) - shared);
      counts_[k] = (kept * counts_[k]) + 1;
    }
  });
}

void Jury::deliberate(const Severity& severity) {
  vectorised([this, severity, rivals = rivals_] {
    double* shared = shared_penalties_.data();
    std::fill_n(shared, rivals, 0);
    for (std::size_t k = 0; k < horizons_.size(); ++k) {
      const double* losses = &losses_[k * rivals];
      const double least = least_losses_[k] = least_of(losses, rivals);
      // Forecasts whose horizons overlap err alike, and so are less evidence. It levels off, since
      // the best so far may not stay the best.
      const double overlap = 1 + (0.11 * static_cast<double>(horizons_[k].learned - 1));
      const double scale = std::sqrt(counts_[k] / (overlap + (counts_[k] / 25))) / (least + 1e-100);
      own_scales_[k] = severity.own * scale;
      const double shared_scale = scale * ((severity.all / static_cast<double>(horizons_.size())) +
                                           (k == 0 ? severity.first : 0));
      for (std::size_t i = 0; i < rivals; ++i) shared[i] += shared_scale * (losses[i] - least);
    }
  });
}

std::span<const double> Jury::weights(std::size_t k, std::span<const double> priors) {
  vectorised([&, rivals = rivals_, weights = weights_.data()] {
    const double* losses = &losses_[k * rivals];
    const double* shared = shared_penalties_.data();
    const double scale = own_scales_[k];
    const double least = least_losses_[k];
    for (std::size_t i = 0; i < rivals; ++i) weights[i] = shared[i] + (scale * (losses[i] - least));
    const double least_penalty = least_of(weights, rivals);
    for (std::size_t i = 0; i < rivals; ++i) {
      double weight =
          8 / (8 + (weights[i] - least_penalty));  // to the 8th, it is near exp(-penalty)
      weight *= weight;
      weight *= weight;
      weights[i] = priors[i] * weight * weight;
    }
    Row sums{};
    for (std::size_t i = 0; i < rivals; i += lanes) {
#pragma GCC unroll 1
      for (std::size_t j = 0; j < lanes; ++j) sums[j] += weights[i + j];
    }
    const double inverse = 1 / sum_of(sums);
    for (std::size_t i = 0; i < rivals; ++i) weights[i] *= inverse;
  });
  return {weights_.data(), rivals_};
}

void Jury::state(Archive& archive) {
  horizons_.state(archive);
  archive("losses", losses_);
  archive("counts", counts_);
}

}  // namespace foreflow
