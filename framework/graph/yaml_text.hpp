#pragma once

#include <string_view>
#include <vector>

#include "framework/base/error.hpp"

namespace foreflow {

/// Looks in a document's text for two slips: yaml-cpp lets an open quote swallow the rest of the
/// file, and never mentions tabs.
class YamlText {
 public:
  explicit YamlText(std::string_view text);

  /// Refuses a scalar at `where` that opens a quote and does not close it.
  void check_quote(const Location& where) const;
  /// Refuses a key or an item at `where` that a tab indents.
  void check_indent(const Location& where) const;
  /// Refuses such a slip between the last line that made sense and the parser's error. Inside
  /// brackets, `in_flow`, a tab is none.
  void explain(int good_line, const Location& error, bool in_flow) const;

 private:
  [[nodiscard]] std::string_view line(int number) const;
  [[nodiscard]] bool is_closed(int number, std::size_t opening) const;

  std::vector<std::string_view> lines_;
};

}  // namespace foreflow
