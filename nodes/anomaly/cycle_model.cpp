#include "nodes/anomaly/cycle.hpp"

#include <numeric>

#include "framework/node/elementwise.hpp"

namespace foreflow {
namespace {

/// Newest first.
using Series = std::span<const double>;

// These were chosen on made-up cycles of eight shapes, with and without noise.
constexpr std::size_t most_compared = 200;
constexpr std::size_t least_compared = 24;
constexpr std::size_t least_lag = 4;
constexpr double clean = 0.03;     // the mean miss, over the cycle's range
constexpr double stands_out = 5;   // times the mean miss; for noise, that is 4 deviations
constexpr double edge = 4;         // times the mean slope
constexpr std::size_t blur = 12;   // frames, over which a small shift shows
constexpr std::size_t spikes = 3;  // So few frames make no cycle.

double mean_size(Series values) {
  double sum = 0;
  for (const double value : values) sum += std::abs(value);
  return sum / static_cast<double>(values.size());
}

/// In place. The result is shorter.
Series blurred(std::span<double> values) {
  for (std::size_t age = 0; age + blur < values.size(); ++age)
    values[age] = std::accumulate(&values[age], &values[age + blur], 0.0) / blur;
  return values.first(values.size() - blur);
}

double range(Series values, std::span<double> room) {
  const std::span<double> sorted(room.begin(), std::ranges::copy(values, room.begin()).out);
  std::ranges::nth_element(sorted, sorted.begin() + spikes);
  const double low = sorted[spikes];
  std::ranges::nth_element(sorted, sorted.begin() + spikes, std::greater());
  return sorted[spikes] - low;
}

/// For each lag, by how much the last `count` values miss those before, in all.
Series distances(Series past, std::size_t count, std::span<double> room) {
  const std::span<double> sums = room.first(past.size() - count);
  std::ranges::fill(sums, 0);
  vectorised([=] {
    for (std::size_t age = 0; age < count; ++age) {
      const double value = past[age];
      for (std::size_t lag = 0; lag < sums.size(); ++lag)
        sums[lag] += std::abs(value - past[age + lag]);
    }
  });
  return sums;
}

/// The lag at which the last values best follow two earlier cycles, if those are clean.
std::size_t best_lag(Series past, std::size_t count, std::span<double> room) {
  const Series at = distances(past, count, room);
  const auto twice = [&](std::size_t lag) {
    return std::min({at[(2 * lag) - 1], at[2 * lag], at[(2 * lag) + 1]});
  };
  std::size_t best = least_lag;
  for (std::size_t lag = least_lag; (2 * lag) + 1 < at.size(); ++lag) {
    if (at[lag] + twice(lag) < at[best] + twice(best)) best = lag;
  }
  const double miss = std::max(at[best], twice(best)) / static_cast<double>(count);
  return miss < clean * range(past.subspan(best, best + count), room) ? best : 0;
}

/// Whether none of the last values misses the one `lag` before it by much more than the others do.
/// The lag is up to half a frame off the period, so a miss counts for less on a slope, and an edge
/// may come a frame early or late.
bool follows(Series past, std::size_t count, std::size_t lag) {
  std::array<std::array<double, most_compared>, 4> room{};
  const auto row = [&](std::size_t i) { return std::span(room.at(i)).first(count); };
  const std::span<double> slopes = row(0);
  for (std::size_t age = 0, then = lag; age < count; ++age, ++then) {
    slopes[age] =
        std::max(std::abs(past[then] - past[then - 1]), std::abs(past[then] - past[then + 1]));
  }
  const double slope = mean_size(slopes);
  const std::span<double> misses = row(1);
  const std::span<double> earlier = row(2);
  const std::span<double> unexcused = row(3);
  for (std::size_t age = 0, then = lag; age < count; ++age, ++then) {
    misses[age] = past[age] - past[then];
    earlier[age] = past[then] - past[then + lag];
    const double steepness = slope > 0 ? slopes[age] / slope : 0;
    const auto [low, high] = std::minmax({past[then - 1], past[then], past[then + 1]});
    const double slack = slopes[age] / edge;
    unexcused[age] = steepness > edge ? past[age] - std::clamp(past[age], low - slack, high + slack)
                                      : misses[age] / std::max(steepness, 1.0);
  }
  const auto stays_near = [slope](Series values, Series others) {
    const double rounding = 1e-9 * slope;
    const double most = (stands_out * mean_size(others)) + rounding;
    return std::ranges::all_of(values, [most](double value) { return std::abs(value) <= most; });
  };
  // A change that has lasted must not pass for the usual miss.
  const std::span<double> usual = mean_size(earlier) < mean_size(misses) ? earlier : misses;
  // A trend misses evenly too, but by more than it moves in a frame.
  return mean_size(unexcused) <= slope && stays_near(unexcused, usual) &&
         stays_near(blurred(unexcused), blurred(usual));
}

}  // namespace

void Cycle::add(double value) {
  if (!is_missing(value) || past_.size() > 0) past_.push(is_missing(value) ? past_[0] : value);
  lag_ = std::exchange(found_, 0);
}

bool Cycle::repeats() {
  const std::size_t count = std::min(most_compared, past_.size() / 3);
  if (count < least_compared) return false;
  const std::span<double> past = std::span(in_order_).first(past_.size());
  for (std::size_t age = 0; age < past.size(); ++age) past[age] = past_[age];
  const auto fits = [&](std::size_t lag) {
    return lag > 0 && (2 * lag) + count < past.size() && follows(past, count, lag);
  };
  found_ = lag_;
  if (fits(found_)) return true;
  found_ = best_lag(past, count, room_);
  if (fits(found_)) return true;
  // A spike must not spoil the comparisons that follow it.
  past_.replace_newest(past[std::exchange(found_, 0)]);
  return false;
}

void Cycle::state(Archive& archive) {
  archive.part("past", past_);
  archive.counter("lag", found_, past_.capacity());
}

}  // namespace foreflow
