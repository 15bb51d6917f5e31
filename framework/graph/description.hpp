#pragma once

#include <string>
#include <vector>

#include "framework/base/value.hpp"

namespace foreflow {

/// A graph as written: its outline is checked, but not its nodes.
struct Description {
  /// One of the subgraphs that a graph with `by_rate` stands for.
  struct Variant {
    double from_rate = 0;
    Value type;
  };

  Description() = default;
  explicit Description(const Value& document);
  static Description from_file(const std::string& path, const Location& named_at = {});
  /// Relative paths in `yaml` start from the folder of `name`.
  static Description from_text(const std::string& yaml, const std::string& name = "<graph>");

  // For building a graph in code. Each is the same as writing that entry in YAML.
  Description& input(const std::string& name);
  Description& node(const std::string& name, const std::string& type,
                    std::initializer_list<Value::Member> settings = {});
  Description& output(const std::string& name, Value wires);

  /// The inverse of the constructor, for a graph without `by_rate`.
  [[nodiscard]] Value document() const;
  [[nodiscard]] bool is_subgraph() const { return !outputs.items.empty() || !by_rate.empty(); }

  Location where;
  std::string summary;
  Value params = Value::map();
  Value nodes = Value::map();
  std::vector<Value> inputs;
  Value outputs = Value::map();
  bool per_channel = false;
  std::vector<Variant> by_rate;
};

/// Whether a `type` is the path of a subgraph rather than a name in the catalog.
bool names_a_file(std::string_view type);

}  // namespace foreflow
