#include "apps/web/report.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <set>

#include "apps/web/page.hpp"
#include "apps/web/traces.hpp"

namespace foreflow::web {
namespace {

std::string cell(double figure, bool decibels) {
  if (!std::isfinite(figure)) return "<td>&ndash;";
  if (decibels) return fmt::format("<td>{:.2f}", figure);
  return figure == std::floor(figure) ? fmt::format("<td>{}", figure)
                                      : fmt::format("<td>{:.4g}", figure);
}

std::string table_of(const Section& section) {
  std::set<std::pair<bool, std::string>> columns;  // decibels first
  for (const jobs::Result& result : section.results) {
    for (const auto& figure : result.score.figures) {
      columns.emplace(!figure.first.ends_with("_db"), figure.first);
    }
  }
  std::string html = "<table><tr><th>";
  for (const auto& column : columns) html += "<th>" + escaped(column.second);
  html += "<th>ns per frame";
  for (const jobs::Result& result : section.results) {
    html += "\n<tr><td>" + escaped(result.label);
    for (const auto& [plain, name] : columns) {
      const auto figure = result.score.figures.find(name);
      html += cell(figure == result.score.figures.end() ? missing : figure->second, !plain);
    }
    html += cell(result.nanoseconds, false);
  }
  html += "</table>";
  for (const std::string& error : section.errors)
    html += "<p role=alert>" + escaped(error) + "</p>";
  return html;
}

Json data_of(const Section& section) {
  Json results = Json::array();
  for (const jobs::Result& result : section.results) {
    results.push_back({{"label", result.label},
                       {"nanoseconds", result.nanoseconds},
                       {"figures", to_json(result.score.figures)},
                       {"traces", traces_json(result.score)}});
  }
  return {{"rate", section.rate}, {"results", results}};
}

}  // namespace

std::string report_page(const std::string& title, const std::vector<Section>& sections,
                        const std::string& appendix) {
  std::string body =
      "<header><h1>foreflow</h1><span>" + escaped(title) + "</span></header><main class=report>";
  Json data = Json::array();
  for (Section section : sections) {
    if (section.results.empty()) continue;
    std::ranges::stable_sort(section.results, jobs::ranks_above);
    body += fmt::format(
        "<h2>{}</h2><div class=grid><section class=\"card scroll\">{}</section></div>\n",
        escaped(section.title), table_of(section));
    data.push_back(data_of(section));
  }
  if (!appendix.empty()) {
    body += "<section class=\"card scroll\"><pre>" + escaped(appendix) + "</pre></section>";
  }
  body += "</main><script id=data type=application/json>" +
          boost::replace_all_copy(dump(data), "<", "\\u003c") + "</script>";
  return page("foreflow: " + title, body, asset("report.js"));
}

}  // namespace foreflow::web
