#pragma once

#include <span>

#include "framework/base/error.hpp"
#include "framework/io/table/cells.hpp"
#include "framework/io/table/stamp.hpp"

namespace foreflow::table {

struct Column {
  enum class Kind : std::uint8_t { empty, text, time, values };

  /// Its name in quotes or, if it has none, its number.
  [[nodiscard]] std::string label() const;
  /// The first of its names that starts with one of the words, which have a space on each side.
  [[nodiscard]] const std::string* name_among(std::string_view words) const;

  std::size_t place = 0;
  std::vector<std::string> names;  ///< from the header rows; the chief one is first
  Kind kind = Kind::empty;
  bool numeric = false;
  bool dated = false;  ///< holds dates or times of day
  bool varies = false;
  Affix affix;
  std::string example;
};

inline constexpr std::string_view time_words =
    " date datetime time timestamp year quarter month week day hour minute seconds index frame "
    "datum jahr "
    "zeit unnamed ";

/// By its chief name, its number, another of its names, or the start of one. Refuses, with the
/// choices, anything else.
std::size_t column_named(const std::string& name, std::span<const Column> columns,
                         const Location& where, const std::string& file);

/// The only one that holds values. Refuses, with the choices, if several do.
std::size_t column_of_values(std::span<const Column> columns, const Location& where,
                             const std::string& file);

/// Of the `times`, those that together make a row's stamp.
std::vector<std::size_t> stamp_columns(std::span<const Column> columns,
                                       std::span<const std::size_t> times);

/// What the names of those say.
YearPart year_part(std::span<const Column> columns, std::span<const std::size_t> stamps);

}  // namespace foreflow::table
