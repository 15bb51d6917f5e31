#pragma once

#include <string>

namespace foreflow::web {

/// A file of apps/web/assets, or of the plotting library.
std::string_view asset(std::string_view name);

/// Text as HTML.
std::string escaped(std::string_view text);

/// A page that needs nothing else: styles, the plotting library and `script` are in it.
std::string page(std::string_view title, std::string_view body, std::string_view script);

}  // namespace foreflow::web
