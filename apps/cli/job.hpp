#pragma once

#include "apps/cli/commands.hpp"

namespace foreflow::cli {

/// Loads a graph with any saved state, runs it, and writes and prints all that the arguments ask
/// for. Returns the session, at rest. `quiet` keeps standard output free.
std::unique_ptr<Session> run_job(const Description& graph, LoadOptions options,
                                 const Arguments& arguments, bool quiet = false);

}  // namespace foreflow::cli
