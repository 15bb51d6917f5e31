#pragma once

#include <cstdint>
#include <optional>
#include <string>

/// A stamp is a row's time as text. Where it takes several cells, `cell_break` parts them.
namespace foreflow::table {

inline constexpr char cell_break = '\x1f';
inline constexpr double seconds_a_day = 86400;

/// Whether a stamp starts with a column of years, and what the number after that counts.
enum class YearPart : std::uint8_t { no_year, month, quarter, week, day };

/// How the stamps of a table are to be read.
struct Notation {
  enum class Kind : std::uint8_t { number, unix_time, year_first, month_first, day_first };
  Kind kind = Kind::number;
  double ticks = 1;  ///< of Unix time, in a second
  YearPart after_year = YearPart::no_year;
  bool padded = true;  ///< Days, months and hours have two digits.
};

struct Instant {
  enum class Kind : std::uint8_t { number, time_of_day, date };
  Kind kind = Kind::number;
  double value = 0;  ///< The number, or seconds: from midnight, or from 1970 in UTC.
  double zone = 0;   ///< seconds east of UTC

  double wrap =
      0;  ///< seconds after which the stamps repeat, if they lack the day, the year or the century

  // For a date, by the local calendar.
  [[nodiscard]] int month_number() const;
  [[nodiscard]] bool ends_month() const;
  [[nodiscard]] unsigned weekday() const;
  [[nodiscard]] unsigned day_of_month() const;
  /// On that `day`, or the last if the month is shorter.
  [[nodiscard]] Instant months_later(int months, unsigned day) const;
};

/// Whether a cell is a date or a time of day, in any common spelling.
bool is_date(std::string_view cell);

std::optional<Instant> read_stamp(std::string_view stamp, const Notation& notation);

/// `instant`, spelt as `model` is. That must be readable.
std::string write_stamp(const Instant& instant, std::string_view model, const Notation& notation);

/// Whether a stamp has a day, a month or an hour of one digit.
bool has_short_field(std::string_view stamp, const Notation& notation);

}  // namespace foreflow::table
