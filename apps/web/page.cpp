#include "apps/web/page.hpp"

#include <fmt/format.h>

#include <map>

namespace foreflow::web {

std::string_view asset(std::string_view name) {
  static const std::map<std::string_view, std::string_view> files{
#include "web_assets.inc"
  };
  const std::string_view content = files.at(name);
  return content.substr(0, content.rfind("//# sourceMappingURL"));
}

std::string escaped(std::string_view text) {
  std::string html;
  for (const char c : text) {
    html += std::string_view("<>&\"'").find(c) == std::string_view::npos
                ? std::string(1, c)
                : fmt::format("&#{};", int{c});
  }
  return html;
}

std::string page(std::string_view title, std::string_view body, std::string_view script) {
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; connect-src 'self'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>{}</title>
<style>{}{}</style>
{}
<script>{}</script>
<script>{}{}</script>
</html>
)",
                     escaped(title), asset("dygraph.css"), asset("style.css"), body,
                     asset("dygraph.min.js"), asset("plots.js"), script);
}

}  // namespace foreflow::web
