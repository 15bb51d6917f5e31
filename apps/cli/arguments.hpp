#pragma once

#include <optional>

#include "apps/jobs/contest.hpp"
#include "apps/jobs/forecaster.hpp"
#include "apps/jobs/input.hpp"
#include "framework/runtime/session.hpp"

namespace foreflow::cli {

/// Everything that a command line can say. Each command offers the part that it uses.
struct Arguments {
  /// For scores one step ahead.
  [[nodiscard]] std::string unscored() const { return skip.empty() ? jobs::usual_skip : skip; }
  std::string graph;
  std::vector<std::string> inputs;
  std::vector<std::string> with;
  std::vector<std::string> settings;
  jobs::InputOptions input;
  RunOptions run;
  std::string skip;

  std::string output;  ///< "-" unless given, for the commands that have one
  std::string summary;
  std::string report;
  std::string save_state;
  std::string load_state;
  bool profile = false;
  bool watch = false;
  std::optional<std::uint16_t> serve;

  jobs::ForecastPlan forecast;
  bool each_row = false;
  bool residual = false;
  double sensitivity = 1;
  std::string rows;                 ///< the `-o` of `detect`, which has no default
  std::vector<std::string> ranges;  ///< the axes of a sweep or the knobs of a search
  std::string figure;
  std::size_t budget = 100;
  bool markdown = false;

  std::vector<std::string> validation;
  std::size_t frames = 0;
  std::size_t seed = 1;
};

}  // namespace foreflow::cli
