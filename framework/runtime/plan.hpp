#pragma once

#include "framework/graph/graph.hpp"

namespace foreflow {

/// Which thread runs what, and how many frames at a time.
struct Plan {
  std::size_t block = 0;
  /// Stage s runs the units from `stage_ends[s - 1]` up to `stage_ends[s]`.
  std::vector<std::size_t> stage_ends;
  /// For each vertex, the stage that runs it and the threads that it keeps busy.
  std::vector<std::size_t> stage_of;
  std::vector<std::size_t> threads_of;
  /// Whether to keep to the threads even when the clock says that they do not pay.
  bool insist = false;

  /// Such as "thread 2" or "threads 1, 3, 4", for each vertex.
  [[nodiscard]] std::vector<std::string> placement() const;
};

/// `threads` and `block` may be 0, for "whatever is fastest".
Plan make_plan(const Graph& graph, std::size_t threads, std::size_t block);

}  // namespace foreflow
