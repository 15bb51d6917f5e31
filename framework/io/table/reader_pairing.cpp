// How a `Reader` pairs its rows with those of another table.

#include "framework/io/table/reader.hpp"

namespace foreflow::table {
namespace {

constexpr std::string_view or_by_places =
    "to pair the rows by their places, set 'time' to ignore (--time ignore)";

}  // namespace

std::optional<Instant> Reader::start() const {
  const std::optional<Grid>& grid = moment().grid;
  if (!options_.follow_time || !grid || !grid->even || grid->kind != Instant::Kind::date)
    return std::nullopt;
  return read_stamp(first_stamp_, grid->notation);
}

void Reader::compare_with(const Reader& other) {
  const auto mine = start();
  const auto theirs = other.start();
  if (!mine || !theirs) return;
  const double step = moment().grid.value_or(Grid{}).step;
  if (std::abs(mine->value - theirs->value) < step / 2 &&
      std::abs(other.moment().grid.value_or(Grid{}).step - step) < 0.1 * step)
    return;
  alignment_ = fmt::format(
      "{}: its times are not those of '{}', but the rows are paired by their places; to pair them "
      "by time, name that table's node in 'time_from'",
      file(), other.file());
}

void Reader::align_with(const Reader& other) {
  const auto mine = start();
  const auto theirs = other.start();
  if (!mine || !theirs) return;
  const Grid grid = moment().grid.value_or(Grid{});
  const double its_step = other.moment().grid.value_or(Grid{}).step;
  if (std::abs(grid.step - its_step) > 0.1 * its_step)
    refuse({file()}, "its rows are {} s apart, and those of '{}' {} s; {}", grid.step, other.file(),
           its_step, or_by_places);
  const double late = std::round(grid.steps(*theirs, *mine));
  // After a bookmark, each table has made up for the time since by itself.
  if (late == 0 || moment().instant) return;
  (late > 0 ? gaps_ : early_) = static_cast<std::size_t>(std::abs(late));
  alignment_ =
      fmt::format("{}: it starts {} rows {} '{}', and was matched to its times; {}", file(),
                  std::abs(late), late > 0 ? "after" : "before", other.file(), or_by_places);
}

void Reader::refuse_early_end() const {
  refuse({file()}, "it ends before the table that it is matched to begins; {}", or_by_places);
}

}  // namespace foreflow::table
