#include "apps/web/page.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <map>

namespace foreflow::web {
namespace {

/// They make one script. While it loads, each may use only those before it.
constexpr std::array shared_scripts{
    "dom.js",       "format.js",   "track.js",     "clock.js",  "run.js",        "axes.js",
    "gestures.js",  "paint.js",    "plot.js",      "parts.js",  "series.js",     "scores.js",
    "estimates.js", "forecast.js", "backtest.js",  "events.js", "cancelling.js", "results.js",
    "overview.js",  "diagram.js",  "inspector.js", "page.js"};

/// A file of apps/web/assets, or of a library.
std::string_view asset(std::string_view name) {
  static const std::map<std::string_view, std::string_view> files{
#include "web_assets.inc"
  };
  const std::string_view content = files.at(name);
  return content.substr(0, content.rfind("//# sourceMappingURL"));
}

/// Users' text is only in `data`, which is JSON, and the scripts set it as text.
std::string page(std::string_view main_script, const std::string& data) {
  std::string script;
  for (const char* name : shared_scripts) script += asset(name);
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; connect-src 'self'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>foreflow</title>
<style>{}{}</style>
<div id="page"><noscript>This page needs JavaScript.</noscript></div>
<script id="data" type="application/json">{}</script>
<script>{}</script>
<script>/* dagre and graphlib, copyright Chris Pettitt, with lodash: MIT licence */{}</script>
<script>"use strict";
{}{}</script>
</html>
)",
                     asset("dygraph.css"), asset("style.css"),
                     boost::replace_all_copy(data, "<", "\\u003c"), asset("dygraph.min.js"),
                     asset("dagre.min.js"), script, asset(main_script));
}

}  // namespace

std::string report_page(const Document& document, const Json& ending) {
  return page("report.js",
              fmt::format(R"({{"ending":{},"document":{}}})", dump(ending), document.json()));
}

std::string dashboard_page() {
  return page("dashboard.js", "null");
}

}  // namespace foreflow::web
