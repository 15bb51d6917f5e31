#pragma once

#include <span>

#include "framework/io/table/cells.hpp"
#include "framework/io/table/records.hpp"

namespace foreflow::table {

/// How a table spells its cells and numbers.
struct Dialect {
  char separator = 0;  ///< 0 if not known
  Decimal decimal = Decimal::unknown;
};

/// Fills in what `given` leaves open from the first records of the file `name`. Refuses, with the
/// choices, if they can be read in two ways.
Dialect guess_dialect(std::span<const Record> sample, Dialect given, const std::string& name);

/// Whether a record holds nothing, or a `#` comment.
bool is_remark(std::string_view record);

/// Whether a record starts as in "#151", which may be a row rather than a comment.
bool starts_with_identifier(std::string_view record);

}  // namespace foreflow::table
