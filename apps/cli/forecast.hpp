#pragma once

#include "apps/cli/arguments.hpp"

namespace foreflow::cli {

/// What `predict` and `compare` do with `--ahead`.
void forecast(const Arguments& arguments);
void backtest(const Arguments& arguments);

/// Refuses the options of a forecast if there is none.
bool looks_ahead(const Arguments& arguments);

}  // namespace foreflow::cli
