#include "nodes/echo/saturation.hpp"

#include <Eigen/Cholesky>

namespace foreflow::dsp::echo {
namespace {

// These were searched, as docs/cancelling.md tells.

/// From one knee to the next. The highest is at 0.42 to 0.65 of the peak.
constexpr double spacing = 0.65;
/// So many partitions hold most of the echo, and are enough to learn from.
constexpr std::size_t depth = 4;
constexpr double slope_variance = 0.1;
constexpr double forgetting = 0.998;
/// The chi-square that chance does not reach, though the errors are far from independent.
constexpr double significance = 100;

using Vector = Eigen::Matrix<double, Saturation::knees, 1>;
using Matrix = Eigen::Matrix<double, Saturation::knees, Saturation::knees>;

float beyond(float sample, float knee) {
  return sample - std::min(std::max(sample, -knee), knee);
}

}  // namespace

Saturation::Excess::Excess(const Geometry& geometry)
    : depth_(std::min(geometry.partitions, depth)),
      emphasis_(geometry.emphasis),
      samples_(2 * geometry.block),
      spectra_(geometry.block, depth_) {}

void Saturation::Excess::take(std::span<const float> samples, float knee,
                              std::vector<Fft::Pair>& pairs) {
  const std::size_t block = samples.size() - 1;
  const float emphasis = emphasis_;
  for (std::size_t n = 0; n < block; ++n) {
    samples_[n] = beyond(samples[n + 1], knee) - (emphasis * beyond(samples[n], knee));
  }
  if (dot(samples_.data(), samples_.data(), block) > 0) {
    pairs.push_back({samples_.data(), &spectra_.incoming()});
    lifetime_ = depth_ + 2;
  } else if (lifetime_ > 0) {
    std::ranges::fill(spectra_.incoming().values, 0);
  }
}

void Saturation::Excess::advance() {
  if (lifetime_ == 0) return;
  spectra_.advance();
  --lifetime_;
}

void Saturation::Excess::clear() {
  if (std::exchange(lifetime_, 0) > 0) spectra_.clear();
}

bool Saturation::Excess::add_response(Bins& sum, std::span<const Partition> partitions) const {
  if (lifetime_ == 0) return false;
  for (std::size_t p = 0; p < depth_; ++p) add_product(sum, partitions[p].weights, spectra_[p + 1]);
  return true;
}

void Saturation::Excess::state(Archive& archive) {
  archive.part("spectra", spectra_);
  archive.counter("lifetime", lifetime_, depth_ + 2);
}

Saturation::Saturation(const Geometry& geometry) : weighted_(2 * geometry.block) {}

float Saturation::knee(std::size_t index, double gain) const {
  double level = top_ * gain;
  while (index-- > 0) level *= spacing;
  constexpr double unreached = 1e30;
  return static_cast<float>(top_ > 0 ? std::min(level, unreached) : unreached);
}

void Saturation::apply(std::span<const float> samples, double gain, float* out) const {
  std::ranges::copy(samples, out);
  for (std::size_t i = 0; i < knees; ++i) {
    if (slopes_[i] == 0) continue;
    const auto slope = static_cast<float>(slopes_[i]);
    const float level = knee(i, gain);
    for (std::size_t n = 0; n < samples.size(); ++n) out[n] += slope * beyond(samples[n], level);
  }
}

bool Saturation::cover(double peak) {
  const double least_top = peak * spacing * spacing;
  if (least_top <= top_) return false;
  if (top_ == 0) top_ = least_top * spacing;
  Eigen::Map<Matrix> information(information_.data());
  Eigen::Map<Vector> evidence(evidence_.data());
  // What was learned of each knee goes with it, and the lowest is dropped.
  for (; top_ < least_top; top_ /= spacing) {
    const Matrix before = information;
    information.setZero();
    information.bottomRightCorner<knees - 1, knees - 1>() =
        before.topLeftCorner<knees - 1, knees - 1>();
    evidence -= before.col(knees - 1) * slopes_.back();
    for (auto* values : {&evidence_, &slopes_}) {
      std::ranges::rotate(*values, values->end() - 1);
      values->front() = 0;
    }
  }
  solve();
  return true;
}

void Saturation::learn(std::array<const Bins*, knees> responses, const Bins& estimate,
                       const Bins& error, const Reals& precision) {
  const auto along = [&](const Bins* bins) { return bins ? inner(weighted_, *bins) : 0; };
  Matrix gram = Matrix::Zero();
  Vector with_estimate = Vector::Zero();
  Vector with_error = Vector::Zero();
  for (Eigen::Index i = 0; i < gram.rows(); ++i) {
    if (!responses[i]) continue;
    weigh(*responses[i], precision, weighted_);
    for (Eigen::Index j = 0; j <= i; ++j) gram(i, j) = gram(j, i) = along(responses[j]);
    with_estimate[i] = along(&estimate);
    with_error[i] = along(&error);
  }
  // A mere change of gain is the filter's to learn, so that direction is projected out.
  weigh(estimate, precision, weighted_);
  const double power = along(&estimate);
  if (power <= 0 || !std::isfinite(power + gram.sum() + with_error.sum())) return;
  gram -= with_estimate * with_estimate.transpose() / power;
  with_error -= with_estimate * (along(&error) / power);
  gram /= 2;  // The responses span two blocks, and the error one.

  Eigen::Map<Matrix> information(information_.data());
  Eigen::Map<Vector> evidence(evidence_.data());
  information = (forgetting * information) + gram;
  evidence = (forgetting * evidence) + with_error + (gram * Vector(slopes_.data()));
  solve();
}

void Saturation::solve() {
  const Vector evidence(evidence_.data());
  const Matrix information = Matrix(information_.data()) + (Matrix::Identity() / slope_variance);
  const Vector best = information.llt().solve(evidence);
  // The shrinkage of James and Stein.
  const double chi_square = best.dot(evidence);
  Eigen::Map<Vector> slopes(slopes_.data());
  slopes.setZero();
  if (chi_square > significance) slopes = (1 - (significance / chi_square)) * best;
}

void Saturation::state(Archive& archive) {
  archive("top", top_);
  archive("slopes", slopes_);
  archive("information", information_);
  archive("evidence", evidence_);
}

}  // namespace foreflow::dsp::echo
