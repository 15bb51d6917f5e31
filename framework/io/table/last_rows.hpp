#pragma once

#include <boost/circular_buffer.hpp>

#include "framework/io/table/grid.hpp"

namespace foreflow::table {

/// What a later table needs to know of this one, to continue it. docs/state.md gives its text.
struct LastRows {
  /// Enough to know the grid by, when the next table is too short to show it.
  static constexpr std::size_t most = 24;

  static LastRows from_text(std::string_view text);
  [[nodiscard]] std::string text() const;
  /// How many of the `first` rows of the later table are the last of this one again.
  [[nodiscard]] std::size_t overlap(std::span<const std::string> first) const;

  // The step of a grid that was kept, which the stamps need not show. Otherwise 0.
  double step = 0;
  int months = 0;
  boost::circular_buffer<std::string> stamps{most};
  boost::circular_buffer<std::uint64_t> hashes{most};  ///< of whole rows, with a frame or not
};

}  // namespace foreflow::table
