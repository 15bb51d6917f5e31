#include "framework/io/table/grid.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "framework/io/table/cells.hpp"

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
    // A short month ends before its 30th or 31st.
    const auto rows_on = [&](unsigned day) {
      return std::ranges::count_if(instants, [day](const Instant& row) {
        return row.day_of_month() == day || (row.day_of_month() < day && row.ends_month());
      });
    };
    grid.day = std::ranges::max(std::views::iota(1U, 32U) | std::views::reverse, {}, rows_on);
    if (rows_on(grid.day) == std::ssize(instants)) return;
  } else if (grid.step != seconds_a_day) {
    return;
  }
  if (instants.size() < 6 || instants.back().value - instants.front().value < 7 * seconds_a_day)
    return;
  std::bitset<7> unseen;
  unseen.set();
  for (const Instant& instant : instants) unseen.reset(instant.weekday());
  // A weekend is Saturday and Sunday, or Friday and Saturday.
  if (unseen == 0b1000001 || unseen == 0b1100000) grid.days_off = unseen;
}

/// A row that is logged between two regular ones cuts their step in pieces.
std::vector<double> without_events(const std::vector<double>& steps) {
  std::vector<double> joined;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    double sum = steps[i];
    std::size_t last = i;
    while (sum > 0 && sum < 0.98 && last + 1 < steps.size() && last < i + 3 && steps[last + 1] > 0)
      sum += steps[++last];
    const bool is_one_step = std::abs(sum - 1) <= 0.02;
    joined.push_back(is_one_step ? sum : steps[i]);
    if (is_one_step) i = last;
  }
  return joined;
}

/// Times with too few decimals take a double step at even intervals, with no row absent.
bool is_rounded(const std::vector<double>& steps) {
  std::vector<std::size_t> intervals;
  for (std::size_t i = 0, last = SIZE_MAX; i < steps.size(); ++i) {
    if (steps[i] > 2.5) return false;
    if (steps[i] < 1.5) continue;
    if (last != SIZE_MAX) intervals.push_back(i - last);
    last = i;
  }
  return intervals.size() >= 2 && steps.size() > 20 &&
         std::ranges::max(intervals) <= std::ranges::min(intervals) + 1;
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

  const auto steps = without_events(
      between(instants, [&](const Instant& a, const Instant& b) { return grid.steps(a, b); }));
  const double whole = count(steps, [&](double s) { return grid.is_whole(s); });
  const double back = count(steps, [](double s) { return s <= 0; });
  const double single = count(steps, [&](double s) { return grid.is_whole(s) && s < 1.5; });
  grid.single = single * share(std::ssize(steps), distances.size());
  const double mean =
      std::accumulate(steps.begin(), steps.end(), 0.0) / static_cast<double>(steps.size());
  const bool rounded = grid.step < 1 && is_rounded(steps);
  // Rows that come in packets are stamped close together, with none absent in between.
  const auto share_over = [&](double most) {
    return count(steps, [most](double s) { return s > most; });
  };
  const bool sparse = steps.size() > 20 && (share_over(40) > 0.3 ||
                                            (grid.step < 1 && share_over(8) > 0.025 && mean > 2));
  grid.even = whole + back >= 0.9 && back <= 0.2 && single >= 0.3 && !rounded && !sparse &&
              (grid.days_off.none() || grid.months > 0);
  // 2010-11 and 2011-12 are 13 months apart, but they are fiscal years.
  grid.coarse = back > 0.5 || grid.months == 13;
  const bool has_usual_step = single >= 0.5 || grid.days_off.any() || grid.months > 0;
  if (!grid.even && back == 0 && (rounded || sparse || !has_usual_step)) grid.step *= mean;
  return whole + grid.single;
}

std::vector<Notation> notations_for(const std::string& stamp, bool years) {
  using enum Notation::Kind;
  const auto plain = read_stamp(stamp, {});
  if (!plain || is_date(stamp)) {
    if (years || stamp >= "A") return {{year_first}, {month_first}};
    if (stamp.contains('/')) return {{month_first}, {day_first}, {year_first}};
    return {{day_first}, {month_first}, {year_first}};
  }
  std::vector<Notation> notations;
  const bool whole = stamp.find_first_not_of(digits) == npos;
  const bool run_together =
      stamp.size() >= 6 && stamp >= (stamp.size() > 8 ? "19" : "17") && stamp < "22";
  if (whole && (years || run_together)) notations.push_back({year_first});
  for (const double ticks : {1.0, 1e3, 1e6, 1e9}) {
    if (plain->value >= 6e8 * ticks && plain->value < 4e9 * ticks)
      notations.push_back({unix_time, ticks});
  }
  notations.emplace_back();
  return notations;
}

}  // namespace

std::optional<Grid> Grid::of(std::span<const std::string> stamps, YearPart after_year) {
  std::optional<Grid> best;
  std::tuple<std::size_t, double, bool> best_merit;
  double best_end = 0;
  if (stamps.empty()) return best;
  for (Notation notation :
       notations_for(stamps[stamps.size() / 2], after_year != YearPart::no_year)) {
    notation.after_year = after_year;
    Instants instants;
    for (const std::string& stamp : stamps) {
      if (const auto instant = read_stamp(stamp, notation)) instants.push_back(*instant);
      notation.padded = notation.padded && !has_short_field(stamp, notation);
    }
    if (instants.empty() || share(std::ssize(instants), stamps.size()) < 0.8) continue;
    Grid grid{.notation = notation, .kind = instants.front().kind};
    // Digits that are all dates are no mere numbers, and steps of a year are less likely than days.
    const double fitness =
        fit(grid, instants) - (notation.kind <= Notation::Kind::unix_time ? 2 : 0);
    const std::tuple merit(instants.size(), fitness, grid.step < 300 * seconds_a_day);
    if (!best || merit > best_merit) {
      best = grid;
      best_merit = merit;
      best_end = instants.back().value;
    } else if (merit == best_merit &&
               std::min(notation.kind, best->notation.kind) == Notation::Kind::month_first) {
      best->ambiguous = instants.back().value != best_end;
    }
  }
  return best;
}

double Grid::steps(const Instant& from, const Instant& to) const {
  const double wrap = to.value - from.value < -to.wrap / 2 ? to.wrap : 0;
  if (months == 0) return (to.value - from.value + wrap) / step;
  return (to.month_number() - from.month_number() +
          (12 * std::round(wrap / (365 * seconds_a_day)))) /
         months;
}

bool Grid::is_whole(double steps) const {
  const double jitter =
      kind == Instant::Kind::date && months == 0 ? std::min(0.25, seconds_a_day / 2 / step) : 0.25;
  return steps > 0.5 && std::abs(steps - std::round(steps)) <= jitter;
}

Instant Grid::next(const Instant& instant) const {
  Instant later = months > 0 ? instant.months_later(months, day)
                             : Instant{kind, instant.value + step, instant.zone};
  const double way = months > 0 && day > 15 ? -1 : 1;  // so as to stay within the month
  for (int i = 0; i < 2 && days_off.any() && days_off[later.weekday()]; ++i)
    later.value += way * seconds_a_day;
  return later;
}

Cadence Grid::cadence() const {
  if (kind == Instant::Kind::number || (!even && days_off.none())) return {};
  return {months > 0 ? 0 : step, static_cast<double>(months),
          months > 0 ? 7 : 7 - days_off.count()};
}

}  // namespace foreflow::table
