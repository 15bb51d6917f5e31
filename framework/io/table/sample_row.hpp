#pragma once

#include "framework/io/table/column.hpp"
#include "framework/io/table/dialect.hpp"
#include "framework/io/table/stamp.hpp"

namespace foreflow::table {

enum class Content : std::uint8_t { missing, text, date, number };

/// One of the first records of a table, before it is known what they are.
struct SampleRow {
  [[nodiscard]] Content content(std::size_t column) const {
    if (column >= cells.size() || is_missing_mark(cells[column])) return Content::missing;
    if (is_numeric(cells[column])) return Content::number;
    return is_date(cells[column]) ? Content::date : Content::text;
  }

  int line;
  bool comment;
  bool set_apart;                  ///< from the row before, by an empty line or comment
  std::vector<std::string> cells;  ///< without empty ones at the end
};

/// Names the columns from the rows `above` the data, and adds any that only the header has.
/// `row_names` says that the first column could be one that the header leaves out, as R writes it.
void name_columns(std::vector<Column>& columns, std::span<const SampleRow> above, bool row_names,
                  bool may_add);

}  // namespace foreflow::table
