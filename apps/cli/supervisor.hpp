#pragma once

#include "apps/cli/arguments.hpp"
#include "apps/web/scores.hpp"

namespace foreflow::cli {

/// The options for a session that `supervise` will run. `labels` say what the pages call its
/// predictors.
RunOptions run_options(const Arguments& arguments, const web::Labels& labels);

/// Runs a session with what surrounds it: the `Ending`, the progress bar or live view, `--watch`
/// and `--serve`. Throws its failure only if its results do not stand; else the caller adds them to
/// the `Pages`.
void supervise(Session& session, const Arguments& arguments);

}  // namespace foreflow::cli
