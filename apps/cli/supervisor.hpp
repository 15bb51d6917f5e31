#pragma once

#include "apps/cli/arguments.hpp"

namespace foreflow::cli {

/// The options for a session that `supervise` will run.
RunOptions run_options(const Arguments& arguments);

/// Runs a session with what surrounds it: the `Ending`, the progress bar or live view, `--watch`
/// and
/// `--serve`. Throws its failure only if its results do not stand.
void supervise(Session& session, const Arguments& arguments);

}  // namespace foreflow::cli
