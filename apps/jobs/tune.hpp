#pragma once

#include "apps/jobs/knob.hpp"

namespace foreflow::jobs {

struct Tuning {
  struct Scores {
    double before = 0;
    double after = 0;
  };
  std::vector<Assignment> settings;   ///< empty if nothing beat the predictor as it was
  Scores tuned;                       ///< on the data that the search saw
  Scores held_out;                    ///< on the data that it did not
  bool overfitted;                    ///< The settings do worse on that.
  std::string held_out_data;          ///< which that is, in words
  std::vector<std::string> warnings;  ///< about the inputs
};

/// A pattern search for the settings with the best mean `figure`, in about `budget` tries. Every
/// third file is held out, or with fewer than three files the last third of each.
Tuning tune(const Bench& bench, const std::vector<std::string>& files,
            const std::vector<Knob>& knobs, const std::string& figure, std::size_t budget,
            const std::function<void(double)>& progress);

}  // namespace foreflow::jobs
