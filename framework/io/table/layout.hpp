#pragma once

#include "framework/io/table/options.hpp"
#include "framework/io/table/outline.hpp"

namespace foreflow::table {

/// Knows a table's columns, and tells its rows from its other lines.
class Layout {
 public:
  enum class Line : std::uint8_t {
    blank,
    comment,
    commented_row,
    empty_row,  ///< nothing but separators
    unwanted,   ///< fails a condition
    text,       ///< a footnote, a message or the header again
    total,      ///< has a value, but text for its time
    ragged,     ///< has a value, but too many cells or too few
    row
  };

  /// Takes enough records to judge by, and rewinds them.
  Layout(Records& records, const Options& options);

  /// Leaves the line's cells for `cell`, which are valid as long as the text is.
  Line parse(std::string_view text);
  [[nodiscard]] std::string_view cell(std::size_t column) const {
    return column < cells_.size() ? cells_[column] : "";
  }
  [[nodiscard]] std::size_t cell_count() const { return cells_.size(); }
  [[nodiscard]] bool has_value() const;
  void stamp(std::string& into) const;
  /// As CSV, with a comma after each.
  [[nodiscard]] std::string time_cells() const;
  [[nodiscard]] std::string header(std::span<const std::size_t> of_columns) const;

  Dialect dialect;
  std::vector<Column> columns;
  std::vector<std::size_t> chosen;
  std::vector<std::size_t> times;   ///< the time columns that are not chosen
  std::vector<std::size_t> stamps;  ///< those of them that make the stamp
  std::vector<std::pair<std::size_t, std::string>> conditions;
  int first_line = 1;
  bool blank_lines_are_gaps = false;
  double bytes_a_line = 0;

 private:
  Line judge_cells();

  Splitter split_{','};
  std::span<const std::string_view> cells_;
};

}  // namespace foreflow::table
