#pragma once

#include "apps/cli/commands.hpp"

namespace foreflow::cli {

/// The options for a session that `supervise` will run.
RunOptions run_options(const Arguments& arguments);

/// Runs a session with what surrounds it: signals, the progress bar or live view, `--watch` and
/// `--serve`. Returns false if a signal ended it.
bool supervise(Session& session, const Arguments& arguments);

/// While it exists, SIGINT and SIGTERM set `requested` instead of ending the process.
class Interruption {
 public:
  Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  std::atomic<bool> requested = false;

 private:
  std::unique_ptr<class EventLoop> loop_;
};

/// Whether the graph writes to standard output.
bool writes_to_stdout(const Graph& graph);

}  // namespace foreflow::cli
