#include "framework/io/table/grid.hpp"

#include <algorithm>
#include <numeric>

namespace foreflow::table {
namespace {

using Instants = std::vector<Instant>;

double share(std::ptrdiff_t part, std::size_t whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<std::size_t>(whole, 1));
}

template <class Measure>
std::vector<double> between(const Instants& instants, Measure measure) {
  std::vector<double> distances;
  for (std::size_t i = 1; i < instants.size(); ++i)
    distances.push_back(measure(instants[i - 1], instants[i]));
  return distances;
}

/// The median of the largest cluster of those above 0, and of the smallest such.
double usual(std::vector<double> distances) {
  std::erase_if(distances, [](double distance) { return distance <= 0; });
  std::ranges::sort(distances);
  std::span<const double> cluster;
  for (auto low = distances.begin(); low != distances.end(); ++low) {
    const std::span<const double> near(low, std::ranges::upper_bound(distances, 1.45 * *low));
    // A longer step must be clearly more common, since it may be that of absent rows.
    if (near.size() > (cluster.empty() || *low <= cluster.back() ? 1 : 2) * cluster.size())
      cluster = near;
  }
  if (cluster.empty()) return 0;
  // Jitter averages out, and a clock knows round numbers.
  const double median = cluster[cluster.size() / 2];
  const double mean =
      std::accumulate(cluster.begin(), cluster.end(), 0.0) / static_cast<double>(cluster.size());
  return std::ranges::count(cluster, median) > std::ssize(cluster) / 2 ? median : mean;
}

/// With jitter, the step comes out near a round time.
double rounded_time(double seconds) {
  for (const double unit : {seconds_a_day, 3600.0, 60.0, 1.0, 1e-3}) {
    const double near = unit * std::round(seconds / unit);
    if (near > 0 && std::abs(seconds - near) < 0.01 * std::min(seconds, 10 * unit)) return near;
  }
  return seconds;
}

void fit_calendar(Grid& grid, const Instants& instants, const std::vector<double>& distances) {
  const bool constant =
      distances.size() > 4 && std::ranges::min(distances) == std::ranges::max(distances);
  const double months = usual(between(instants, [](const Instant& a, const Instant& b) {
    return b.month_number() - a.month_number();
  }));
  if (!constant && std::abs((grid.step / (30.44 * seconds_a_day)) - months) < 0.1 && months >= 1) {
    grid.months = static_cast<int>(months);
    grid.at_month_end =
        share(std::ranges::count_if(instants, &Instant::ends_month), instants.size()) > 0.5;
  }
  if (grid.step != seconds_a_day ||
      instants.back().value - instants.front().value < 7 * seconds_a_day)
    return;
  grid.days_off.set();
  for (const Instant& instant : instants) grid.days_off.reset(instant.weekday());
  // A weekend is Saturday and Sunday, or Friday and Saturday.
  if (grid.days_off != 0b1000001 && grid.days_off != 0b1100000) grid.days_off.reset();
}

/// Returns how well the grid fits, from 0 to 2.
double fit(Grid& grid, Instants instants) {
  const auto distance = [](const Instant& a, const Instant& b) { return b.value - a.value; };
  const auto count = [](const std::vector<double>& all, auto test) {
    return share(std::ranges::count_if(all, test), all.size());
  };
  std::vector<double> distances = between(instants, distance);
  grid.descending = count(distances, [](double d) { return d < 0; }) >
                    2 * count(distances, [](double d) { return d > 0; });
  grid.descending = grid.descending && (distances.size() > 1 || grid.kind == Instant::Kind::date);
  if (grid.descending) std::ranges::reverse(instants);
  distances = between(instants, distance);
  grid.step = usual(distances);
  if (grid.step == 0) return 0;
  if (grid.kind != Instant::Kind::number) grid.step = rounded_time(grid.step);
  if (grid.kind == Instant::Kind::date) fit_calendar(grid, instants, distances);

  const auto steps =
      between(instants, [&](const Instant& a, const Instant& b) { return grid.steps(a, b); });
  const double whole = count(steps, is_whole);
  const double back = count(steps, [](double s) { return s <= 0; });
  const double single = count(steps, [](double s) { return is_whole(s) && s < 1.5; });
  // Times with too few decimals take a double step now and then, with no row absent.
  const bool rounded =
      grid.step < 1 && single < 0.95 && steps.size() > 20 && std::ranges::max(steps) < 2.5;
  grid.even =
      whole + back >= 0.9 && back <= 0.2 && single >= 0.3 && !rounded && grid.days_off.none();
  return whole + single;
}

std::vector<Notation> notations_for(const std::string& stamp, bool years) {
  using enum Notation::Kind;
  const auto plain = read_stamp(stamp, {});
  if (!plain || is_date(stamp)) {
    if (stamp.find('/') != std::string::npos) return {{month_first}, {day_first}, {year_first}};
    return {{day_first}, {month_first}, {year_first}};
  }
  std::vector<Notation> notations;
  const bool digits = stamp.find_first_not_of("0123456789") == std::string::npos;
  const bool run_together =
      stamp.size() >= 6 && stamp >= (stamp.size() > 8 ? "19" : "17") && stamp < "22";
  if (digits && (years || run_together)) notations.push_back({year_first});
  for (const double ticks : {1.0, 1e3, 1e6, 1e9}) {
    if (plain->value >= 6e8 * ticks && plain->value < 4e9 * ticks)
      notations.push_back({unix_time, ticks});
  }
  notations.emplace_back();
  return notations;
}

}  // namespace

std::optional<Grid> Grid::of(std::span<const std::string> stamps, bool years) {
  std::optional<Grid> best;
  std::tuple<std::size_t, double, double> best_merit;
  if (stamps.empty()) return best;
  for (Notation notation : notations_for(stamps[stamps.size() / 2], years)) {
    Instants instants;
    for (const std::string& stamp : stamps) {
      if (const auto instant = read_stamp(stamp, notation)) instants.push_back(*instant);
      notation.padded = notation.padded && !has_short_field(stamp, notation);
    }
    if (instants.empty() || share(std::ssize(instants), stamps.size()) < 0.8) continue;
    Grid grid{.notation = notation, .kind = instants.front().kind};
    // Digits that are all dates are no mere numbers. Of two readings, the shorter is the likelier.
    const double fitness =
        fit(grid, instants) - (notation.kind <= Notation::Kind::unix_time ? 2 : 0);
    const std::tuple merit(instants.size(), fitness, -grid.step);
    grid.ambiguous = best && grid.step != best->step && instants.size() == get<0>(best_merit) &&
                     fitness == get<1>(best_merit) && notation.kind != Notation::Kind::year_first;
    if (best && merit <= best_merit) {
      best->ambiguous = best->ambiguous || grid.ambiguous;
      continue;
    }
    best = grid;
    best_merit = merit;
  }
  return best;
}

double Grid::steps(const Instant& from, const Instant& to) const {
  if (months > 0) return static_cast<double>(to.month_number() - from.month_number()) / months;
  const double distance = to.value - from.value;
  const bool past_midnight = kind == Instant::Kind::time_of_day && distance < -seconds_a_day / 2;
  return (distance + (past_midnight ? seconds_a_day : 0)) / step;
}

Instant Grid::next(const Instant& instant) const {
  Instant later = instant;
  later.value += step;
  while (days_off.any() && days_off[later.weekday()] && later.value < 1e11) later.value += step;
  return later;
}

Cadence Grid::cadence() const {
  if (kind == Instant::Kind::number || (!even && days_off.none())) return {};
  return {months > 0 ? 0 : step, static_cast<double>(months), 7 - days_off.count()};
}

}  // namespace foreflow::table
