#pragma once

#include <fmt/format.h>

#include "framework/base/text.hpp"

namespace foreflow::table {

/// Counts the lines of one odd kind, for a warning.
struct Tally {
  void add(int at_line, std::string_view text, std::size_t more = 1) {
    if (count == 0) {
      line = at_line;
      example = quote(text);
    }
    count += more;
  }

  /// Unless there were none, adds "FILE:LINE: PATTERN (COUNT in all)". In the pattern, {} is the
  /// first one's text.
  void report(std::vector<std::string>& warnings, const std::string& file,
              std::string_view pattern) const {
    if (count == 0) return;
    warnings.push_back(fmt::format("{}:{}: {} ({} in all)", file, line,
                                   fmt::format(fmt::runtime(pattern), example), count));
  }

  std::size_t count = 0;
  int line = 0;
  std::string example;
};

}  // namespace foreflow::table
