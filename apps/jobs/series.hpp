#pragma once

#include <atomic>

#include "apps/jobs/time_axis.hpp"
#include "framework/graph/load.hpp"

namespace foreflow::jobs {

/// All of an input, held in memory.
struct Series {
  /// Reads a source node. `samples_held` counts for several series, which share one limit. Any
  /// `time` follows a table's.
  static Series read(const Value& source, std::size_t most_frames = SIZE_MAX,
                     std::atomic<std::size_t>* samples_held = nullptr, TimeAxis* time = nullptr);

  [[nodiscard]] std::size_t frames() const { return samples.size() / channels; }
  [[nodiscard]] std::vector<double> channel(std::size_t which) const;

  std::vector<double> samples{};
  std::size_t channels = 1;
  double rate = 0;
  Cadence cadence{};
  std::vector<std::string> columns{};  ///< as in `table::Labels`
  std::vector<std::string> warnings{};
};

}  // namespace foreflow::jobs
