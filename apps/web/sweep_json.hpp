#pragma once

#include "apps/jobs/sweep.hpp"
#include "framework/runtime/json.hpp"

namespace foreflow::web {

/// What a page shows of a sweep: its best points, and its gain along each axis.
Json sweep_json(const std::vector<jobs::Axis>& grid, const std::vector<jobs::GridPoint>& ranked);

}  // namespace foreflow::web
