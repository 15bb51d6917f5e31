#include "framework/io/table/timeline.hpp"

#include <algorithm>

namespace foreflow::table {
namespace {

/// The minutes in a week. Most cycles divide it, so a gap that is shortened by this keeps their
/// phase.
constexpr std::size_t longest_gap = 10'080;
/// A table that is nearly all gaps has no grid to speak of, and would take for ever.
constexpr std::size_t most_absent_for_each_row = 20;
/// After so many odd steps in a row, the logger has changed its pace.
constexpr std::size_t misfits_to_resurvey = 24;

bool differ_in_pace(double step, double other) {
  return std::max(step, other) > 1.25 * std::min(step, other);
}

}  // namespace

std::vector<std::string> Moment::stamps_ahead(std::size_t count) const {
  std::vector<std::string> stamps(count);
  if (!grid || !instant || grid->step == 0 || grid->coarse || cyclic) return stamps;
  Instant later = *instant;
  later.value -= lateness;
  for (std::size_t i = 0; i < rows_since + count; ++i) {
    later = grid->next(later);
    if (i >= rows_since) stamps[i - rows_since] = write_stamp(later, model, grid->notation);
  }
  return stamps;
}

Timeline::Timeline(std::span<const std::string> first, YearPart after_year, const LastRows& earlier)
    : now_{.grid = Grid::of(first, after_year)}, after_year_(after_year), surveyed_(first.size()) {
  if (!earlier.stamps.empty()) resume(first, earlier);
}

void Timeline::resume(std::span<const std::string> first, const LastRows& earlier) {
  std::vector<std::string> both(earlier.stamps.begin(), earlier.stamps.end());
  both.append_range(first);
  const bool too_few = first.size() < LastRows::most;
  std::optional<Grid> grid = too_few ? Grid::of(both, after_year_) : now_.grid;
  if (!grid || grid->step == 0 || now_.runs_backwards()) return;
  const auto last = read_stamp(earlier.stamps.back(), grid->notation);
  const auto next = first.empty() ? last : read_stamp(first.front(), grid->notation);
  if (!last || !next || last->kind != next->kind) return;
  if (!first.empty() && grid->steps(*last, *next) <= 0) {
    if (last->kind == Instant::Kind::date) replayed_ = earlier.stamps.back();
    return;
  }
  now_.grid = grid;
  now_.instant = last;
  now_.model = last_stamp_ = earlier.stamps.back();
  last_rows_ = earlier;
  if (too_few) recent_.assign_range(earlier.stamps);
}

LastRows Timeline::last_rows() const {
  LastRows rows = last_rows_;
  const Grid kept = now_.grid && keeps_grid() ? *now_.grid : Grid{};
  rows.step = kept.step;
  rows.months = kept.months;
  return rows;
}

void Timeline::keep_grid(const Moment& end) {
  kept_.emplace();
  if (!now_.grid) return;
  Grid& grid = *now_.grid;
  if (last_rows_.step > 0) {
    surveyed_ = sample_size;
    if (differ_in_pace(grid.step, last_rows_.step)) grid.days_off.reset();
    grid.step = last_rows_.step;
    grid.months = last_rows_.months;
    grid.even = !grid.has_working_days();
  } else if (end.grid && end.grid->even && end.instant &&
             differ_in_pace(grid.step, end.grid->step)) {
    // A burst of quick rows is no new pace.
    const double lasted = end.repaced ? grid.steps(*end.repaced, *end.instant) : HUGE_VAL;
    if (end.grid->step < grid.step && lasted < misfits_to_resurvey) return;
    grid = *end.grid;
    kept_.emplace(end.instant);
  }
}

Timeline::Step Timeline::advance(const std::string& stamp, int line,
                                 const std::function<std::string()>& next_stamp) {
  now_.stamp = stamp;
  survey(stamp, line);
  const std::optional<Instant> instant = read(stamp);
  const auto rows_between =
      static_cast<double>(std::exchange(now_.rows_since, instant ? 0 : now_.rows_since + 1));
  if (!instant || !now_.grid) {
    if (now_.grid) unread_.add(line, stamp);
    return {};
  }
  const Grid& grid = *now_.grid;
  const std::optional<Instant> last = now_.instant;
  double steps = last && grid.step > 0 ? grid.steps(*last, *instant) : 0;
  if (last && steps >= 0 && kept_ && keeps_grid()) {
    steps = kept_->steps(grid, *last, *instant,
                         [&] { return read_stamp(next_stamp(), grid.notation); });
    if (steps == 0) {
      surplus_.add(line, stamp);
      return {.surplus = true};
    }
    now_.lateness = kept_->lateness(grid);
  }
  now_.instant = instant;
  last_rows_.stamps.push_back(last_stamp_ = stamp);
  // Some writers leave out the time at midnight.
  if (stamp.size() + 4 > now_.model.size()) now_.model = stamp;
  if (!last || grid.step == 0) return {};

  const bool fits = grid.is_whole(steps) && steps < 1.5;
  if (rows_ > sample_size && (fits || !grid.even)) recent_.clear();
  if (steps <= 0) {
    repeated_.add(line, stamp);
    now_.cyclic = now_.cyclic || (steps < 0 && grid.kind == Instant::Kind::number);
    return {.back = steps < 0,
            .far_back = grid.kind == Instant::Kind::date && steps < -3 &&
                        last->value - instant->value > 3600};
  }
  return {.absent = fits ? 0 : absent_before(grid, steps - rows_between, stamp, line)};
}

void Timeline::survey(const std::string& stamp, int line) {
  ++rows_;
  if (rows_ == sample_size + 1) recent_.clear();
  if (rows_ > sample_size && (!now_.grid || keeps_grid())) return;
  recent_.push_back(stamp);
  if (rows_ <= sample_size ? rows_ <= surveyed_ : recent_.size() < misfits_to_resurvey) return;
  std::optional<Grid> grid = Grid::of(recent_, after_year_);
  if (rows_ > sample_size) recent_.clear();
  if (!grid) return;
  if (rows_ > sample_size && now_.grid && grid->even &&
      differ_in_pace(now_.grid->step, grid->step)) {
    repaced_.add(line, stamp);
    now_.repaced = read_stamp(stamp, grid->notation);
  }
  now_.grid = grid;
  now_.instant = read_stamp(last_stamp_, grid->notation);
}

/// The first rows may all have been from one day, and so not have told days from months.
std::optional<Instant> Timeline::read(const std::string& stamp) {
  if (!now_.grid) return std::nullopt;
  Grid& grid = *now_.grid;
  const std::optional<Instant> instant = read_stamp(stamp, grid.notation);
  if (!now_.instant || grid.step == 0 || grid.notation.kind < Notation::Kind::month_first)
    return instant;
  const double steps = instant ? std::abs(grid.steps(*now_.instant, *instant)) : HUGE_VAL;
  if ((steps < 1.5 || (instant && grid.months > 0 && grid.months < 12)) && !grid.ambiguous)
    return instant;

  Notation other = grid.notation;
  other.kind = other.kind == Notation::Kind::day_first ? Notation::Kind::month_first
                                                       : Notation::Kind::day_first;
  const auto before = read_stamp(last_stamp_, other);
  const auto after = read_stamp(stamp, other);
  const double other_steps = before && after ? grid.steps(*before, *after) : HUGE_VAL;
  if (!after || (other_steps != steps && grid.step < seconds_a_day)) grid.ambiguous = false;
  if (other_steps < 0.5 || other_steps >= steps) return instant;
  grid.notation = other;
  grid.ambiguous = false;
  now_.instant = before;
  return after;
}

std::size_t Timeline::absent_before(const Grid& grid, double steps, const std::string& stamp,
                                    int line) {
  const auto whole = static_cast<std::size_t>(std::clamp(std::round(steps) - 1, 0.0, 1e18));
  const std::size_t absent = whole <= longest_gap ? whole : ((whole - 1) % longest_gap) + 1;
  const bool affordable =
      absent_.count + absent <= (3 * longest_gap) + (most_absent_for_each_row * rows_);
  if (!(grid.even || keeps_grid()) || !affordable || (absent == 0 && !grid.is_whole(steps))) {
    uneven_.add(line, stamp);
    return 0;
  }
  if (absent < whole) shortened_.add(line, stamp);
  absent_.add(line, stamp, absent);
  return absent;
}

void Timeline::report(std::vector<std::string>& warnings, const std::string& file) const {
  absent_.report(
      warnings, file,
      "rows are absent from the even steps of time before {}, and count as missing values");
  shortened_.report(warnings, file,
                    "the gap before {} is too long to go through, and was shortened");
  uneven_.report(warnings, file,
                 "the step of time to {} is uneven; rows are taken in order, as one step each");
  repaced_.report(warnings, file,
                  "the rows have changed their pace, and from {} on each is one step again");
  surplus_.report(warnings, file,
                  "the row at {} is not the nearest to an even step of time, and was left out");
  if (!replayed_.empty()) {
    warnings.push_back(fmt::format(
        "{}: it starts before {}, where the saved state ends, and counts as following at once",
        file, quote(replayed_)));
  }
  repeated_.report(warnings, file, "the time {} is repeated or goes back; rows are taken in order");
  unread_.report(warnings, file, "the time {} cannot be read; its row is taken in order");
  if (now_.grid && now_.grid->ambiguous) {
    warnings.push_back(
        fmt::format("{}: dates such as {} could be read in two ways, and were read {} first", file,
                    quote(last_stamp_),
                    now_.grid->notation.kind == Notation::Kind::day_first ? "day" : "month"));
  }
}

}  // namespace foreflow::table
