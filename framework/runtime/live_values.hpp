#pragma once

#include "framework/graph/graph.hpp"

namespace foreflow {

/// The value of each live parameter, by the names of its node and itself.
using LiveValues = std::map<std::pair<std::string, std::string>, std::string>;

template <class Visit>
void for_each_live(const Graph& graph, Visit visit) {
  for (const Vertex& vertex : graph.vertices) {
    for (Parameter* parameter : vertex.node->declared.parameters) {
      if (parameter->rules().live) visit(*vertex.node, *parameter);
    }
  }
}

inline LiveValues live_values(const Graph& graph) {
  LiveValues values;
  for_each_live(graph, [&](const Node& node, const Parameter& parameter) {
    values[{node.context.name, parameter.name()}] = parameter.canonical();
  });
  return values;
}

}  // namespace foreflow
