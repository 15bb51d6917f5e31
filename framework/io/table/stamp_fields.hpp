#pragma once

#include <boost/container/static_vector.hpp>

#include "framework/io/table/stamp.hpp"

namespace foreflow::table {

/// A number or a word in a stamp, and what it stands for.
struct Field {
  enum class Role : std::uint8_t {
    year,
    month,
    day,
    hour,
    minute,
    second,  // in this order
    fraction,
    month_name,
    weekday_name,
    ordinal,
    quarter,
    week,
    day_of_year,
    meridiem,
    zone,
    unknown
  };
  Role role;
  std::string_view text;
  double value;  ///< as written; for a zone, in seconds; for a meridiem, in hours
};

using Fields = boost::container::static_vector<Field, 16>;

/// Empty if the stamp has anything that dates do not. `notation` settles which of several small
/// numbers is which.
Fields fields_of(std::string_view stamp, const Notation& notation);

}  // namespace foreflow::table
