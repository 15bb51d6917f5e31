#pragma once

#include "framework/io/table/column.hpp"
#include "framework/io/table/dialect.hpp"

namespace foreflow::table {

/// What the first records of a table say about all of it.
struct Outline {
  /// Finds where the rows start, the header above them, and what each column holds.
  Outline(std::span<const Record> sample, char separator);

  std::vector<Column> columns;
  int first_line = 1;          ///< of the rows
  bool double_spaced = false;  ///< a blank line follows every row
};

}  // namespace foreflow::table
