#pragma once

#include "framework/graph/tracer.hpp"

namespace foreflow {

/// Refuses a prediction that can see its own target, and a lagged one that is scored against the
/// wrong frame.
void check_leaks(const Graph& graph, Tracer& tracer);

}  // namespace foreflow
