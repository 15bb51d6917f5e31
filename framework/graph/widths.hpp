#pragma once

#include "framework/graph/graph.hpp"

namespace foreflow {

/// Gives every port of an ordered graph its width.
void infer_widths(const Graph& graph);

/// Refuses a graph whose streams or state would exceed the limits, before anything is allocated.
void check_size(const Graph& graph);

}  // namespace foreflow
