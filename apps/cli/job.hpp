#pragma once

#include "apps/cli/arguments.hpp"

namespace foreflow::cli {

/// Loads a graph with any saved state, runs it, and writes and prints all that the arguments ask
/// for. `complete` may add results of its own, once the session is at rest.
void run_job(const Description& graph, LoadOptions options, const Arguments& arguments,
             const std::function<void(Session&)>& complete = nullptr);

}  // namespace foreflow::cli
