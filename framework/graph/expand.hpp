#pragma once

#include "framework/graph/load.hpp"

namespace foreflow {

/// What expansion depends on but only an expanded graph can tell.
struct Assumptions {
  double rate = 0;
  /// For each `per_channel` subgraph, by its path. One channel where there is no entry.
  std::map<std::string, std::size_t> channels;
  /// Build one copy of each of those, and let it stand for the rest. Such a graph has the right
  /// widths, but cannot run.
  bool sampling = false;
};

struct Expansion {
  /// Nodes have their parameters and wires, but are not configured.
  Graph graph;
  bool used_rate = false;
  /// To be thrown once the assumptions hold, since others may bring other nodes.
  std::exception_ptr unused_override;
  /// The streams whose width each `per_channel` subgraph has to match.
  std::map<std::string, std::vector<Wire>> channel_sources;
};

Expansion expand(const Description& description, const LoadOptions& options,
                 const Assumptions& assumptions);

}  // namespace foreflow
