#pragma once

#include <set>

#include "framework/runtime/control.hpp"

namespace foreflow {

/// The values that someone has set by hand while a graph runs. They outlast a reload, and are taken
/// back if they make a node fail. The graph must be at rest.
class Steering {
 public:
  struct Change {
    std::string type;      ///< of the node
    std::string original;  ///< what the graph says
    std::string value;
  };
  /// A node's name, and that of its parameter.
  using Key = std::pair<std::string, std::string>;

  /// Sets them all or, if one refuses the value, none.
  void set(const std::vector<LiveParameter>& parameters, const Graph& graph, const Value& value);
  /// Sets each value again after a reload, unless the new graph has changed that parameter too.
  void carry_over(const Graph& graph);
  /// Takes back the values that may have made `failed` fail, and resets all that they reached.
  void undo(const Graph& graph, const Node& failed);

  /// The nodes whose results may differ because of the changes.
  [[nodiscard]] std::set<const Node*> reach(const Graph& graph) const;
  [[nodiscard]] const std::map<Key, Change>& changes() const { return changes_; }
  /// Why a parameter no longer has the value that it was last set to.
  [[nodiscard]] const std::map<Key, std::string>& remarks() const { return remarks_; }

 private:
  std::map<Key, Change> changes_;
  std::map<Key, std::string> remarks_;
};

}  // namespace foreflow
