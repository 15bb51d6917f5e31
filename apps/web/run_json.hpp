#pragma once

#include "apps/jobs/backtest.hpp"
#include "apps/web/recording/recorder.hpp"
#include "apps/web/scores.hpp"
#include "framework/runtime/session.hpp"

namespace foreflow::web {

/// A session, with what a page needs to know of it.
struct Shown {
  Session* session;
  Recorder* recorder;
  Labels labels;
};

/// All that a page shows of one run, whose graph is at rest. Its numbers take at most `bytes`. The
/// graph is left out if it would take much of that, unless it `needs_graph`.
Json run_json(const Shown& shown, Extent extent, std::size_t bytes, bool needs_graph);

/// The same for a backtest that has kept its forecasts.
Json run_json(const std::string& input, const jobs::Series& series, const jobs::TimeAxis& time,
              const jobs::Backtest& backtest, std::size_t bytes);

}  // namespace foreflow::web
