#pragma once

#include <unordered_map>

#include "framework/graph/graph.hpp"

namespace foreflow {

/// One channel of one stream.
struct Strand {
  Wire wire;
  std::size_t channel = 0;
  auto operator<=>(const Strand&) const = default;
};

/// Follows single channels back through a graph whose widths are known.
class Tracer {
 public:
  struct Origin {
    Strand strand;
    std::size_t delay = 0;
  };

  explicit Tracer(const Graph& graph);

  /// What feeds `channel` of `input`.
  [[nodiscard]] Strand feeding(const Input& input, std::size_t channel) const;
  /// What `strand` is a copy of, one node back.
  std::optional<Origin> step_back(const Strand& strand);
  /// The earliest strand of which `strand` is a copy, undelayed unless `through_delays`.
  Origin origin(Strand strand, bool through_delays);

  /// The name that the user would give this strand: "node.port", with "[channel]" if need be.
  [[nodiscard]] std::string name_of(Strand strand) const;

 private:
  struct Feed {
    const std::vector<Wire>* wires;
    std::vector<std::size_t> ends;  ///< of each part's channels
  };

  const Graph& graph_;
  std::unordered_map<const Input*, Feed> feeds_;
  std::size_t steps_ = 0;
};

}  // namespace foreflow
