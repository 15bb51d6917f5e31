#include "nodes/forecast/period_search.hpp"

#include <bit>
#include <unsupported/Eigen/FFT>

#include "framework/node/port.hpp"

namespace foreflow {
namespace {

/// With this padding, a harmonic's nearest bin has all but 3% of its height.
std::size_t padded(std::size_t values) {
  return 4 * std::bit_ceil(std::max<std::size_t>(values, 64));
}

}  // namespace

struct PeriodSearch::Transform {
  Eigen::FFT<double> fft;
  std::vector<std::complex<double>> bins;
};

PeriodSearch::PeriodSearch(std::size_t most_values)
    : transform_(std::make_unique<Transform>()),
      changes_(padded(most_values)),
      sorted_(changes_.size()) {
  heights_.reserve((changes_.size() / 2) + 1);
  background_.reserve(heights_.capacity());
  transform_->bins.resize(heights_.capacity());
  transform_->fft.SetFlag(Eigen::FFT<double>::HalfSpectrum);
  for (std::size_t size = padded(0); size <= changes_.size(); size *= 2)  // makes the plans
    transform_->fft.fwd(transform_->bins.data(), changes_.data(), static_cast<Eigen::Index>(size));
}

PeriodSearch::~PeriodSearch() = default;

void PeriodSearch::examine(const dsp::Ring& series) {
  heights_.clear();
  const std::size_t size = padded(series.size());
  if (!take_changes(series, size)) return;
  transform_->fft.fwd(transform_->bins.data(), changes_.data(), static_cast<Eigen::Index>(size));
  for (std::size_t k = 0; k <= size / 2; ++k)
    heights_.push_back(std::sqrt(std::norm(transform_->bins[k])));
  find_background(static_cast<double>(size) / static_cast<double>(series.size()));
}

double PeriodSearch::ranked(std::span<const double> values, std::size_t rank) {
  const auto end = std::ranges::copy(values, sorted_.begin()).out;
  const auto wanted = sorted_.begin() + static_cast<std::ptrdiff_t>(rank);
  std::nth_element(sorted_.begin(), wanted, end);
  return *wanted;
}

/// Without their mean, which is the trend, and with outliers cut down. A change across a gap is
/// spread over it. Returns false if they are all alike.
bool PeriodSearch::take_changes(const dsp::Ring& series, std::size_t size) {
  std::fill_n(changes_.begin(), size, 0);
  std::size_t count = 0;
  double last = missing;
  double largest = 0;
  for (std::size_t age = 0, gap = 1; age < series.size(); ++age, ++gap) {
    if (is_missing(series[age])) continue;
    const double change = (last - series[age]) / static_cast<double>(gap);
    for (; !is_missing(last) && gap > 0; --gap) changes_[count++] = change;
    gap = 0;
    last = series[age];
    largest = std::max(largest, std::abs(last));
  }
  if (count < 4) return false;
  const std::span<double> changes(changes_.data(), count);
  // Two outliers may be chance. More may be the very cycle.
  const std::size_t outliers = std::min<std::size_t>(count / 25, 2);
  const double low = ranked(changes, outliers);
  const double high = ranked(changes, count - 1 - outliers);
  double sum = 0;
  for (double& change : changes) sum += change = std::clamp(change, low, high);
  double spread = 0;
  for (double& change : changes)
    spread = std::max(spread, std::abs(change -= sum / static_cast<double>(count)));
  // Tapered ends keep a strong cycle from raising the background about it.
  const std::size_t taper = count < 100 ? 0 : count / 4;
  for (std::size_t i = 0; i < taper; ++i) {
    const double x = static_cast<double>(i + 1) / static_cast<double>(taper + 1);
    changes[i] *= x * x * (3 - (2 * x));
    changes[count - 1 - i] *= x * x * (3 - (2 * x));
  }
  return spread > 1e-12 * largest;  // Less is rounding.
}

/// It is the median that noise would have in the neighbourhood, which widens with the frequency.
/// That is judged from the lower third, so that a peak does not raise it.
void PeriodSearch::find_background(double bins_per_line) {
  constexpr double median_over_third = 1.31;                // of Rayleigh's distribution
  const double floor = 0.003 * std::ranges::max(heights_);  // for a series with no noise
  const std::span<const double> heights = heights_;
  const auto reach_at = [&](std::size_t bin) {
    return static_cast<std::size_t>((9 * bins_per_line) + (0.15 * static_cast<double>(bin)));
  };
  const auto level_at = [&](std::size_t bin) {
    const std::size_t first = bin - std::min(bin, reach_at(bin));
    const auto near =
        heights.subspan(first, std::min(heights.size(), bin + reach_at(bin) + 1) - first);
    return std::max(median_over_third * ranked(near, near.size() / 3), floor);
  };
  background_.assign(1, level_at(0));
  for (std::size_t bin = 0, next = 0; bin + 1 < heights.size(); bin = next) {
    next = std::min(bin + reach_at(bin), heights.size() - 1);
    const double slope = (level_at(next) - background_.back()) / static_cast<double>(next - bin);
    while (background_.size() <= next) background_.push_back(background_.back() + slope);
  }
}

/// From the parabola through the nearest three. The spectrum is mirrored at its upper end.
double PeriodSearch::height_at(double bin) const {
  const std::size_t nearest =
      std::clamp<std::size_t>(static_cast<std::size_t>(std::lrint(bin)), 1, heights_.size() - 1);
  const double below = heights_[nearest - 1];
  const double above = nearest + 1 < heights_.size() ? heights_[nearest + 1] : below;
  const double x = bin - static_cast<double>(nearest);
  return heights_[nearest] +
         (x * (above - below + (x * (above + below - (2 * heights_[nearest])))) / 2);
}

/// Noise is seldom 1.8 times its median, so such harmonics count for a period and others a little
/// against it. A smooth cycle has only low ones, so the sum stops where it is highest.
double PeriodSearch::evidence(std::size_t period, std::size_t neighbour) const {
  if (heights_.empty()) return 0;
  const std::size_t size = 2 * (heights_.size() - 1);
  const double spacing = static_cast<double>(size) / static_cast<double>(period);
  const double its_spacing = static_cast<double>(size) / static_cast<double>(neighbour);
  double sum = 0;
  double best = 0;
  for (std::size_t k = 1; 2 * k <= period && sum > best - 4; ++k) {
    const double level = background_[std::min(
        static_cast<std::size_t>(static_cast<double>(k) * its_spacing), size / 2)];
    sum += std::max((height_at(static_cast<double>(k) * spacing) / level) - 1.8, -0.5);
    best = std::max(best, sum);
  }
  return best;
}

/// A cycle's height among the changes is its size over its period.
bool PeriodSearch::outweighs(std::size_t period, std::size_t part) const {
  if (heights_.empty()) return false;
  const auto size = static_cast<double>(2 * (heights_.size() - 1));
  const double bin = size / static_cast<double>(period);
  const double part_bin = size / static_cast<double>(part);
  return height_at(bin) > 5 * background_[static_cast<std::size_t>(bin)] &&
         height_at(bin) / bin > height_at(part_bin) / part_bin;
}

}  // namespace foreflow
