#include "framework/io/table/last_rows.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>

#include "framework/base/text.hpp"

namespace foreflow::table {

LastRows LastRows::from_text(std::string_view text) {
  std::vector<std::string> lines;
  boost::split(lines, text, [](char c) { return c == '\n'; });
  if (lines.size() < 3) return {};
  LastRows rows{
      .step = std::max(parse_number(lines[0]).value_or(0), 0.0),
      .months = static_cast<int>(std::clamp(parse_number(lines[1]).value_or(0), 0.0, 1200.0))};
  std::copy(lines.begin() + 2, lines.end(), std::back_inserter(rows.stamps));
  return rows;
}

std::string LastRows::text() const {
  return stamps.empty() ? "" : fmt::format("{}\n{}\n{}", step, months, fmt::join(stamps, "\n"));
}

}  // namespace foreflow::table
