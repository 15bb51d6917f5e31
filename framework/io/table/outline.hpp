#pragma once

#include "framework/io/table/dialect.hpp"

namespace foreflow::table {

struct Column {
  enum class Kind : std::uint8_t { empty, text, time, values };
  std::string name;  ///< from the header; empty if there is none
  Kind kind = Kind::empty;
  bool has_digits = false;  ///< as a rule
};

/// What the first records of a table say about all of it.
struct Outline {
  /// Finds where the rows start, the header above them, and what each column holds.
  Outline(std::span<const Record> sample, char separator);

  /// The columns that `wanted` names, or else the only one that holds values. Refuses, with the
  /// choices, anything else.
  [[nodiscard]] std::vector<std::size_t> choose(const std::vector<std::string>& wanted,
                                                const std::string& file,
                                                const Location& where) const;

  std::vector<Column> columns;
  std::size_t first_row = 0;   ///< its place in the sample
  bool double_spaced = false;  ///< a blank line follows every row
};

}  // namespace foreflow::table
