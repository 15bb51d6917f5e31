#include <algorithm>
#include <numeric>

#include "nodes/linear/extrapolation.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/linear/extrapolation_model.cpp"
#include <hwy/foreach_target.h>

#include "framework/learn/model.hpp"
#include "framework/simd/sum-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

class BurgAndPitch final : public Extrapolation {
 public:
  explicit BurgAndPitch(double rate)
      : memory_(memory(rate)),
        order_(padded<double>(memory_ / 3)),
        recency_(memory_ + octet),
        signal_(memory_ + length(rate)),
        forward_(memory_ + octet),
        backward_(memory_ + octet),
        polynomial_(order_ + 1),
        taps_(order_) {
    double weight = 1;
    for (std::size_t i = memory_; i-- > 0; weight *= 1 - (4.0 / static_cast<double>(memory_)))
      recency_[i] = weight;
  }

  void extend(std::span<const double> past, std::span<double> future) override {
    const double mean =
        std::accumulate(past.begin(), past.end(), 0.0) / static_cast<double>(memory_);
    const auto [low, high] = std::ranges::minmax(past);
    for (std::size_t i = 0; i < memory_; ++i) signal_[i] = past[i] - mean;
    const auto [period, likeness] = pitch();
    fit();
    for (std::size_t n = 0; n < future.size(); ++n) {
      const double linear =
          dot(&signal_[n + memory_ - order_], taps_.data(), Layout<double>(order_));
      signal_[memory_ + n] = max(low - high, min(linear, high - low));
      const double repeated = likeness * signal_[memory_ - period + (n % period)];
      const double part = static_cast<double>(n + 1) / static_cast<double>(future.size());
      const double fade = (1 - part) / (1 + (6 * part * part));
      future[n] = max(low, min(mean + (fade * (signal_[memory_ + n] + repeated) / 2), high));
    }
  }

 private:
  /// The period, from 2.5 to 20 ms, at which the last 5 ms fit best, and its squared correlation.
  [[nodiscard]] std::pair<std::size_t, double> pitch() const {
    const Layout<double> window(padded<double>(memory_ / 10));
    const double* last = &signal_[memory_ - window.size()];
    const double own = dot(last, last, window) + least_power;
    std::pair<std::size_t, double> best{1, 0};
    for (std::size_t period = memory_ / 19; period < memory_ * 5 / 12; ++period) {
      const double shared = max(dot(last, last - period, window), 0.0);
      const double likeness =
          (shared / own) * (shared / (dot(last - period, last - period, window) + least_power));
      if (likeness > best.second) best = {period, likeness};
    }
    return best;
  }

  /// Burg's recursion, with recent errors counting for more. At order m, `backward_[i]` pairs with
  /// `forward_[i + m]`.
  void fit() {
    std::copy_n(signal_.begin(), memory_, forward_.begin());
    std::copy_n(signal_.begin(), memory_, backward_.begin());
    std::ranges::fill(polynomial_, 0);
    polynomial_[0] = 1;
    for (std::size_t m = 1; m <= order_; ++m) {
      double* forward = &forward_[m];
      double* backward = backward_.data();
      const double* recency = &recency_[m];  // 0 past the end
      const Layout<double> pairs(memory_ - m);
      const auto [shared, energy] = accumulate<2, 2>(pairs, [=](std::size_t i, Sums<2>& sums,
                                                                bool) FOREFLOW_INLINED {
        const Pack f = load(forward + i);
        const Pack b = load(backward + i);
        const Pack weight = load(recency + i);
        sums = {mul_add(f * b, weight, sums[0]), mul_add(mul_add(f, f, b * b), weight, sums[1])};
      });
      const double reflection = -2 * shared / (energy + least_power);
      for (std::size_t i = 0; i < pairs.size(); i += Pack::lanes) {
        const Pack f = load(forward + i);
        const Pack b = load(backward + i);
        store(forward + i, select(load(recency + i) > 0.0, mul_add(reflection, b, f), 0.0));
        store(backward + i, mul_add(reflection, f, b));
      }
      for (std::size_t i = 0; 2 * i <= m; ++i) {
        const double near = polynomial_[i];
        const double far = polynomial_[m - i];
        polynomial_[i] = mul_add(reflection, far, near);
        polynomial_[m - i] = mul_add(reflection, near, far);
      }
    }
    for (std::size_t i = 0; i < order_; ++i) taps_[i] = -polynomial_[order_ - i];
  }

  std::size_t memory_;
  std::size_t order_;
  Array<double> recency_;
  Array<double> signal_;  ///< the past without its mean, and then the predictor's guess
  Array<double> forward_;
  Array<double> backward_;
  std::vector<double> polynomial_;
  Array<double> taps_;  ///< the oldest sample's first
};

std::unique_ptr<Extrapolation> make_extrapolation(double rate) {
  return std::make_unique<BurgAndPitch>(rate);
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {
namespace {

/// The cost of a gap grows with the square of the rate, so above 48 kHz the lengths stay the same.
std::size_t frames_in(double seconds, double rate) {
  return static_cast<std::size_t>(seconds * std::clamp(rate, 1000.0, 48000.0));
}

}  // namespace

std::size_t Extrapolation::memory(double rate) {
  return frames_in(0.048, rate);
}
std::size_t Extrapolation::length(double rate) {
  return frames_in(0.06, rate);
}

std::unique_ptr<Extrapolation> Extrapolation::make(double rate) {
  return FOREFLOW_DISPATCH(make_extrapolation)(rate);
}

}  // namespace foreflow::dsp
#endif
