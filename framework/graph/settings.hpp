#pragma once

#include <set>

#include "framework/graph/load.hpp"

namespace foreflow {

/// Works out the values that nodes get, from `params`, `$name` and overrides.
class Settings {
 public:
  explicit Settings(const std::vector<Override>& overrides);

  /// The overrides that name no node, as a map.
  [[nodiscard]] Value top_level() const;
  /// The node at `path` ("outer/inner"), with `$name` replaced and overrides applied. Its keys of
  /// the form `inner.param` become overrides for the nodes inside it.
  Value for_node(const Value& written, const Value& params, const std::string& path);
  /// The refusal of an override that matched none of the nodes seen, or null.
  [[nodiscard]] std::exception_ptr unused() const;

 private:
  void substitute(Value& value, const Value& params);
  void spend(const Value& value);

  void add(const std::string& name, Value value, bool replace);

  /// A map of settings for each node's path; the graph's `params` are under the empty one.
  std::map<std::string, Value> overrides_;
  std::set<std::string> paths_;
  std::size_t values_ = 0;
  std::size_t bytes_ = 0;
};

/// A subgraph's `params` with those of `given` filled in. Its other keys must be in `ports`.
Value bind_params(const Description& subgraph, const Value& given,
                  const std::vector<std::string>& ports);

}  // namespace foreflow
