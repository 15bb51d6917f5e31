#pragma once

#include "apps/cli/arguments.hpp"
#include "apps/web/scores.hpp"

namespace foreflow::cli {

/// Loads a graph with any saved state, runs it, and writes and prints all that the arguments ask
/// for. `labels` say what the pages call its predictors. `complete` may add results of its own,
/// once the session is at rest.
void run_job(const Description& graph, LoadOptions options, const Arguments& arguments,
             const web::Labels& labels = {},
             const std::function<void(Session&)>& complete = nullptr);

}  // namespace foreflow::cli
