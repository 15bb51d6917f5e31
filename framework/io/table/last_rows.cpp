#include "framework/io/table/last_rows.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <sstream>

#include "framework/base/hash.hpp"
#include "framework/base/text.hpp"

namespace foreflow::table {

LastRows LastRows::from_text(std::string_view text) {
  std::vector<std::string> lines;
  boost::split(lines, text, [](char c) { return c == '\n'; });
  if (lines.size() < 4) return {};
  LastRows rows{
      .step = std::max(parse_number(lines[0]).value_or(0), 0.0),
      .months = static_cast<int>(std::clamp(parse_number(lines[1]).value_or(0), 0.0, 1200.0))};
  std::copy(lines.begin() + 3, lines.end(), std::back_inserter(rows.stamps));
  std::istringstream numbers(lines[2]);
  for (std::uint64_t hash = 0; numbers >> hash;) rows.hashes.push_back(hash);
  return rows;
}

std::string LastRows::text() const {
  if (stamps.empty()) return "";
  return fmt::format("{}\n{}\n{}\n{}", step, months, fmt::join(hashes, " "),
                     fmt::join(stamps, "\n"));
}

std::size_t LastRows::overlap(std::span<const std::string> first) const {
  // A short table that starts just as the earlier one did is that table again.
  for (std::size_t from = hashes.full() ? 0 : 1; from < hashes.size(); ++from) {
    const std::size_t count = std::min(hashes.size() - from, first.size());
    const auto is_known = [](const std::string& row, std::uint64_t hash) {
      return hash_of(row) == hash;
    };
    if (std::equal(first.begin(), first.begin() + static_cast<std::ptrdiff_t>(count),
                   hashes.begin() + static_cast<std::ptrdiff_t>(from), is_known))
      return count;
  }
  return 0;
}

}  // namespace foreflow::table
