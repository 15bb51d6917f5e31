#pragma once

#include <string_view>
#include <vector>

#include "framework/base/error.hpp"
#include "framework/node/environment.hpp"

namespace foreflow {

/// The time from one frame of a dated series to the next. Both counts are 0 if it is not known.
struct Cadence {
  double seconds = 0;
  double months = 0;            ///< for a step that follows the calendar
  std::size_t days_a_week = 7;  ///< fewer for trading days

  /// That of a graph: its first table sets it, as a sound sets the rate.
  static Cadence& of(Environment& environment) { return *environment.shared<Cadence>(""); }

  /// The one or two cycles that the calendar suggests, in frames, the shorter first.
  [[nodiscard]] std::vector<std::size_t> seasons() const;
};

/// The longest period that is looked for, unless one is given: a day of half minutes.
inline constexpr std::size_t usual_longest_period = 2880;

/// How many frames a text such as "12", "24h" or "2y" stands for, rounded up. A time needs a
/// `rate`, or else a `cadence`. Refuses less than one frame, and more than `most`.
std::size_t frames_in(std::string_view text, double rate, const Cadence& cadence, std::size_t most,
                      const Location& where);

}  // namespace foreflow
