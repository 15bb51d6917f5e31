#pragma once

#include "apps/jobs/trial.hpp"

namespace foreflow::jobs {

/// A parameter, and the values to try.
using Axis = std::pair<std::string, std::vector<std::string>>;

/// From "name=a,b,c" or "name=first:last:step".
Axis parse_axis(const std::string& text);

/// A trial for each file and each point of the grid. The last axis changes fastest.
std::vector<Trial> sweep_trials(const std::vector<std::string>& files,
                                const std::vector<Axis>& grid, const std::string& skip);

/// The figures that a sweep's table has for each trial, in order.
const std::vector<std::string>& sweep_figures();

/// One point of the grid, over all files.
struct GridPoint {
  std::vector<Assignment> settings;
  /// Over the files that any point could take. If it failed on one of those, it has an error
  /// instead.
  Result mean;
  std::string first_file;  ///< of those
};

/// The best first. `trials` are done, and as from `sweep_trials`; at least one has no error.
std::vector<GridPoint> ranked_points(const std::vector<Trial>& trials, std::size_t files);

/// The table of the trials that are done.
std::string sweep_csv(const std::vector<Axis>& grid, const std::vector<Trial>& trials);

}  // namespace foreflow::jobs
