#pragma once

#include "framework/graph/load.hpp"

namespace foreflow {

/// Whether this was written in one of `LoadOptions::library`.
bool is_carried(const Location& where);

/// Finds subgraphs by path or library name, reads each once, and notes in the graph what was used.
class Subgraphs {
 public:
  Subgraphs(const LoadOptions& options, Graph& graph) : options_(options), graph_(graph) {}

  /// Refuses a type that is neither; its advice also covers the catalog's node types.
  const Description& find(const Value& type);

 private:
  Description read(const Value& type);

  const LoadOptions& options_;
  Graph& graph_;
  std::map<std::string, Description> known_;
};

}  // namespace foreflow
