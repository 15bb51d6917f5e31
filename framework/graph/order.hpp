#pragma once

#include "framework/graph/graph.hpp"

namespace foreflow {

/// Groups vertices into units and puts those in running order. Refuses a loop with no delay.
std::vector<Unit> order_units(const Graph& graph,
                              const std::vector<std::vector<std::size_t>>& gangs = {});

}  // namespace foreflow
