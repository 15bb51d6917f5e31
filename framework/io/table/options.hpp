#pragma once

#include "framework/io/table/dialect.hpp"

namespace foreflow::table {

/// How to read a table. What is left empty is worked out from the table itself.
struct Options {
  Dialect dialect{};
  std::vector<std::string> columns{};     ///< names, or numbers from 1
  std::vector<std::string> conditions{};  ///< COLUMN=VALUE, which a row must meet
  std::vector<std::string> missing{};     ///< as for `Values`
  bool follow_time = true;
  std::string bookmark{};  ///< the text of the `LastRows` of an earlier table
  bool skip_odd_rows = false;
  std::size_t least_rows = 1;  ///< to wait for, on a pipe, before judging
  Location where{};            ///< the place that says all this
};

}  // namespace foreflow::table
