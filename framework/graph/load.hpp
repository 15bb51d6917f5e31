#pragma once

#include "framework/graph/description.hpp"
#include "framework/graph/graph.hpp"
#include "framework/node/cadence.hpp"

namespace foreflow {

/// A value for one of the graph's `params`, or for `NODE.PARAM`.
struct Override {
  std::string name;
  Value value;

  /// From "NAME=VALUE", as typed after `--set`.
  static Override parse(const std::string& assignment);
};

struct LoadOptions {
  std::vector<Override> overrides{};
  /// For a subgraph loaded by itself: the sample rate, and the width of each input (else 1).
  double rate = 0;
  Cadence cadence{};
  std::vector<std::size_t> channels{};
  /// Subgraphs that came inside a data file. They take the place of the catalog's of the same
  /// names, and may not read or write anything.
  Library library{};
  /// Those of a saved state, by source.
  std::map<std::string, std::string> bookmarks{};
  /// Further types, made by the caller.
  std::map<std::string, Description> subgraphs{};
  /// What the caller reads and writes besides, so that clashes can be refused.
  std::vector<FileUse> files{};
  /// Wires a subgraph's output `out`, or else its first, to its input through a `FedBack`.
  bool fed_back = false;
};

/// Expands, checks and prepares a graph. Opens its sources but touches no output. Unchanged
/// sources of `previous` are shared rather than opened again.
Graph load_graph(const Description& description, const LoadOptions& options,
                 Environment& environment, const Graph* previous = nullptr);

}  // namespace foreflow
