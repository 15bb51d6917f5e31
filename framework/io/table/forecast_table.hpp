#pragma once

#include "framework/io/table/timeline.hpp"

namespace foreflow::table {

/// The frames that would come next, and an interval for each. Each holds all the horizons of one
/// channel, then those of the next.
struct Forecast {
  /// That of one of its `channels` alone.
  [[nodiscard]] Forecast channel(std::size_t which, std::size_t channels) const;

  std::vector<double> prediction;
  std::vector<double> lower;
  std::vector<double> upper;
};

/// `stamp_header` is that of `Labels`.
std::string forecast_header(std::size_t channels, const std::string& stamp_header);

/// A row for each horizon. It ends in the row's time, unless `moment` is null.
std::string forecast_rows(const Forecast& forecast, std::size_t channels, const Moment* moment);

}  // namespace foreflow::table
