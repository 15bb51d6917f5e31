#pragma once

#include "apps/web/document.hpp"

namespace foreflow::web {

// Pages that need nothing else: their styles and scripts are in them.

/// What `--report` writes. `ending` says how the command's work ended.
std::string report_page(const Document& document, const Json& ending);
/// It asks the server that gave it for all that it shows.
std::string dashboard_page();

}  // namespace foreflow::web
