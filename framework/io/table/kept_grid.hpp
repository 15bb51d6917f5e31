#pragma once

#include <functional>

#include "framework/io/table/grid.hpp"

namespace foreflow::table {

/// Puts rows on the steps of one grid, whatever their own pace. Each step gets the nearest row.
class KeptGrid {
 public:
  /// The time of the row after this one, if that is known yet.
  using Next = std::function<std::optional<Instant>()>;

  KeptGrid() = default;
  /// One of the steps falls on `anchor`.
  explicit KeptGrid(std::optional<Instant> anchor) : anchor_(anchor) {}

  /// How many steps on from the `last` row that was kept this one is, or 0 if it is to be left out.
  double steps(const Grid& grid, const Instant& last, const Instant& row, const Next& next);
  /// How far the last row that was kept is past its step, if it broke the pace.
  [[nodiscard]] double lateness(const Grid& grid) const;

 private:
  std::optional<Instant> anchor_;  ///< until the first step
  double offset_ = 0;              ///< of the last row that was kept from its step
  bool in_step_ = true;
  bool has_passed_over_ = false;  ///< a row since that one
};

}  // namespace foreflow::table
