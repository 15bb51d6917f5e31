#pragma once

#include <map>
#include <optional>

#include "framework/graph/graph.hpp"

namespace foreflow {

struct Scope;

/// "node", "node.port" or a list of those, and the scope in which it was written.
struct Reference {
  const Scope* scope = nullptr;
  Value names;
};

/// The names that one copy of one graph file can use.
struct Scope {
  /// A vertex, or else something whose ports stand for streams elsewhere.
  struct Member {
    std::optional<std::size_t> vertex{};
    std::map<std::string, std::vector<Reference>> ports{};
  };

  /// Refuses a name that is taken or that could not be referred to.
  Member& add(const std::string& name, const Location& where);

  std::map<std::string, Member> members;
};

/// The streams that `reference` stands for, once every scope is complete.
std::vector<Wire> resolve(const Reference& reference, const Graph& graph);

}  // namespace foreflow
