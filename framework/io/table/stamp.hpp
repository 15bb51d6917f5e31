#pragma once

#include <cstdint>
#include <optional>
#include <string>

/// A stamp is a row's time as text. Where it takes several cells, `cell_break` parts them.
namespace foreflow::table {

inline constexpr char cell_break = '\x1f';
inline constexpr double seconds_a_day = 86400;

/// How the stamps of a table are to be read.
struct Notation {
  enum class Kind : std::uint8_t { number, unix_time, year_first, month_first, day_first };
  Kind kind = Kind::number;
  double ticks = 1;    ///< of Unix time, in a second
  bool padded = true;  ///< Days, months and hours have two digits.
};

struct Instant {
  enum class Kind : std::uint8_t { number, time_of_day, date };
  Kind kind = Kind::number;
  double value = 0;  ///< The number, or seconds: from midnight, or from 1970 in UTC.
  double zone = 0;   ///< seconds east of UTC

  // For a date, by the local calendar.
  [[nodiscard]] int month_number() const;
  [[nodiscard]] bool ends_month() const;
  [[nodiscard]] unsigned weekday() const;
  [[nodiscard]] Instant months_later(int months, bool at_month_end) const;
};

/// Whether a cell is a date or a time of day, in any common spelling.
bool is_date(std::string_view cell);

std::optional<Instant> read_stamp(std::string_view stamp, const Notation& notation);

/// `instant`, spelt as `model` is. That must be readable.
std::string write_stamp(const Instant& instant, std::string_view model, const Notation& notation);

/// Whether a stamp has a day, a month or an hour of one digit.
bool has_short_field(std::string_view stamp, const Notation& notation);

}  // namespace foreflow::table
