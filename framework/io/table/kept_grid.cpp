#include "framework/io/table/kept_grid.hpp"

#include <cmath>
#include <utility>

namespace foreflow::table {
namespace {

/// A holiday is an absent row, so that each weekday keeps its place in the week.
double working_days(const Grid& grid, Instant from, const Instant& to) {
  constexpr double most = 1000;
  double days = 0;
  for (; from.value < to.value - (seconds_a_day / 2) && days < most; from = grid.next(from)) ++days;
  return days;
}

}  // namespace

double KeptGrid::steps(const Grid& grid, const Instant& last, const Instant& row,
                       const Next& next) {
  if (grid.has_working_days()) return working_days(grid, last, row);
  if (const auto anchor = std::exchange(anchor_, std::nullopt))
    offset_ = std::remainder(grid.steps(*anchor, last), 1);
  const double since = grid.steps(last, row);
  // Rows that keep the pace take the grid with them, since their clock may drift or be set.
  const bool in_step = !std::exchange(has_passed_over_, true) && grid.is_whole(since);
  const double place = since + (in_step ? 0 : offset_);
  const double step = std::round(place);
  if (step < 1) return 0;
  if (place < step - 1e-6) {
    const std::optional<Instant> later = next();
    if (later && std::abs(place + grid.steps(row, *later) - step) < step - place) return 0;
  }
  has_passed_over_ = false;
  in_step_ = in_step;
  if (!in_step) offset_ = place - step;
  return step;
}

double KeptGrid::lateness(const Grid& grid) const {
  const double time = in_step_ ? 0 : offset_ * grid.step;
  return grid.kind != Instant::Kind::number && grid.step >= 1 ? std::round(time) : time;
}

}  // namespace foreflow::table
