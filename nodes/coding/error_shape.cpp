#include "nodes/coding/error_shape.hpp"

#include <numeric>

#include "framework/simd/portable.hpp"

namespace foreflow {
namespace {

using PerShape = ErrorShape::PerShape;
using Tails = std::array<PerShape, ErrorShape::points>;

/// The first seven shapes are Gaussian, and the last, for outliers, is Cauchy's.
constexpr PerShape widths{0.1, 0.35, 0.6, 0.85, 1.1, 1.6, 2.8, 3};
constexpr PerShape first_weights{0.002, 0.018, 0.1, 0.42, 0.38, 0.07, 0.008, 0.002};
// These were searched on the training speech and the music, and none is critical.
constexpr double least_rate = 0.002;
constexpr double haste = 4;
constexpr double least_weight = 2e-5;
constexpr std::size_t errors_between_tables = 64;

double error_at(std::size_t point) {
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(1.0) + (point << 48)) - 1;
}

/// By the midpoint rule, from the outside in.
Tails integrate_shapes() {
  Tails tails{};
  for (std::size_t k = 0; k < ErrorShape::shapes; ++k) {
    for (std::size_t point = ErrorShape::points - 2; point-- > 0;) {
      const double x = (error_at(point) + error_at(point + 1)) / (2 * widths[k]);
      const double density = k + 1 == ErrorShape::shapes
                                 ? 1 / (1 + (x * x))
                                 : dsp::portable::exp(-std::min(x * x / 2, 100.0));
      tails[point][k] = tails[point + 1][k] + (density * (error_at(point + 1) - error_at(point)));
    }
    const double whole = 2 * tails[0][k];
    for (PerShape& tail : tails) tail[k] /= whole;
  }
  return tails;
}

const Tails& shape_tails() {
  static const Tails tails = integrate_shapes();
  return tails;
}

}  // namespace

ErrorShape::ErrorShape() : weights_(first_weights) {
  tabulate();
}

double ErrorShape::quantile(double probability) const {
  const double tail = std::min(probability, 1 - probability);
  std::size_t point = 0;
  for (std::size_t left = points - 2; left > 1; left -= left / 2) {  // with no branch to mispredict
    point += tails_[point + (left / 2)] >= tail ? left / 2 : 0;
  }
  const double fraction = (tails_[point] - tail) / (tails_[point] - tails_[point + 1]);
  return std::copysign(error_at(point) + (fraction * (error_at(point + 1) - error_at(point))),
                       probability - 0.5);
}

PerShape ErrorShape::each_below(double error) {
  const auto [point, fraction] = locate(error);
  const PerShape& near = shape_tails()[point];
  const PerShape& far = shape_tails()[point + 1];
  PerShape below{};
  for (std::size_t k = 0; k < shapes; ++k) {
    below[k] = std::copysign(0.5 - (near[k] + (fraction * (far[k] - near[k]))), error);
  }
  return below;
}

void ErrorShape::learn(double low, double high, double weight) {
  const PerShape from = each_below(low);
  PerShape shares = each_below(high);
  double sum = 0;
  for (std::size_t k = 0; k < shapes; ++k) {
    shares[k] = weights_[k] * std::max(shares[k] - from[k], 1e-30);
    sum += shares[k];
  }
  age_ += weight;
  const double rate = weight * (least_rate + (haste / (age_ + (100 * haste))));
  const double per_sum = 1 / sum;
  for (std::size_t k = 0; k < shapes; ++k) {
    weights_[k] += rate * ((shares[k] * per_sum) + least_weight - weights_[k]);
  }
  if (++stale_ == errors_between_tables) tabulate();
}

void ErrorShape::tabulate() {
  const double per_sum = 1 / std::accumulate(weights_.begin(), weights_.end(), 0.0);
  std::ranges::transform(shape_tails(), tails_.begin(), [&](const PerShape& tails) {
    return per_sum * std::inner_product(tails.begin(), tails.end(), weights_.begin(), 0.0);
  });
  stale_ = 0;
}

void ErrorShape::state(Archive& archive) {
  archive("weights", weights_);
  archive("tails", tails_);
  archive("age", age_);
  archive.counter("stale", stale_, errors_between_tables);
}

}  // namespace foreflow
