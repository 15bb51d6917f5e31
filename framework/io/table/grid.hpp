#pragma once

#include <bitset>
#include <span>
#include <vector>

#include "framework/io/table/stamp.hpp"
#include "framework/node/cadence.hpp"

namespace foreflow::table {

/// How the rows of a table are spaced in time.
struct Grid {
  /// From some stamps in a row. Has no `step` if there are too few to tell.
  static std::optional<Grid> of(std::span<const std::string> stamps, YearPart after_year);

  /// From `from` to `to`. It is a whole number on an even grid, and negative if time goes back.
  [[nodiscard]] double steps(const Instant& from, const Instant& to) const;
  /// Whether so many steps are a whole number, but for a logger's jitter.
  [[nodiscard]] bool is_whole(double steps) const;
  [[nodiscard]] Instant next(const Instant& instant) const;
  [[nodiscard]] Cadence cadence() const;
  [[nodiscard]] bool has_working_days() const { return days_off.any() && months == 0; }

  Notation notation{};
  Instant::Kind kind = Instant::Kind::number;
  double step = 0;            ///< the usual one, in the units of an `Instant`
  int months = 0;             ///< the same, if it follows the calendar
  unsigned day = 1;           ///< of the month
  std::bitset<7> days_off{};  ///< of trading days
  double single = 0;          ///< the share of the rows that are one step after the last
  bool even = false;          ///< All but a few rows are whole steps apart.
  bool coarse = false;        ///< Most rows have the stamp of the row before.
  bool descending = false;
  bool ambiguous = false;  ///< Days and months could as well be the other way round.
};

}  // namespace foreflow::table
