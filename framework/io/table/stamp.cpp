#include "framework/io/table/stamp.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <format>
#include <utility>

#include "framework/io/table/cells.hpp"
#include "framework/io/table/stamp_fields.hpp"

namespace foreflow::table {
namespace {

namespace chrono = std::chrono;
using enum Field::Role;

/// Up to the year 30000 or so, which is as far as the calendar goes.
chrono::sys_days day_of(double local_seconds) {
  return chrono::sys_days(chrono::days(
      static_cast<int>(std::clamp(std::floor(local_seconds / seconds_a_day), -1e7, 1e7))));
}

chrono::year_month_day date_of(const Instant& instant) {
  return day_of(instant.value + instant.zone);
}

double seconds_at(chrono::sys_days midnight) {
  return seconds_a_day * static_cast<double>(midnight.time_since_epoch().count());
}

struct IsoWeek {
  int year;
  long number;
};

/// By ISO 8601 a week starts on Monday, and belongs to the year of its Thursday.
IsoWeek iso_week_of(chrono::sys_days today) {
  const chrono::sys_days thursday =
      today + chrono::days(4 - static_cast<int>(chrono::weekday(today).iso_encoding()));
  const chrono::year its_year = chrono::year_month_day(thursday).year();
  return {int{its_year}, ((thursday - chrono::sys_days(its_year / 1 / 1)) / chrono::weeks(1)) + 1};
}

/// The value of each role that a stamp has.
class Parts {
 public:
  explicit Parts(const Fields& fields) {
    values_.fill(-1);
    for (const Field& field : fields) {
      double& value =
          values_.at(static_cast<std::size_t>(field.role == month_name ? month : field.role));
      value = field.value;
      if (field.role == year) short_year = field.text.size() <= 2;
      if (field.role == year && short_year) value += value < 69 ? 2000 : 1900;  // as in POSIX
      if (field.role == zone) zone_seconds = field.value;
      for (std::size_t i = 0; field.role == fraction && i < field.text.size(); ++i) value /= 10;
    }
  }
  [[nodiscard]] bool has(Field::Role role) const {
    return values_.at(std::to_underlying(role)) >= 0;
  }
  [[nodiscard]] double get(Field::Role role, double otherwise) const {
    return has(role) ? values_.at(std::to_underlying(role)) : otherwise;
  }
  [[nodiscard]] unsigned whole(Field::Role role, unsigned otherwise) const {
    return static_cast<unsigned>(
        std::min(get(role, otherwise), role == year || role == day_of_year ? 9999.0 : 99.0));
  }

  double zone_seconds = 0;
  bool short_year = false;

 private:
  std::array<double, std::to_underlying(unknown)> values_{};
};

/// With no year, it is taken for a common one.
std::optional<chrono::sys_days> day_in(const Parts& parts) {
  const auto its_year = static_cast<int>(parts.whole(year, 2001));
  if (parts.has(day_of_year))
    return chrono::sys_days(chrono::year(its_year) / 1 / 1) +
           chrono::days(static_cast<int>(parts.whole(day_of_year, 1)) - 1);
  if (parts.has(week)) {
    const unsigned its_day = parts.whole(day, 1);
    const chrono::sys_days thursday =
        chrono::sys_days(chrono::year(its_year) / 1 / chrono::Thursday[1]) +
        chrono::weeks(static_cast<int>(parts.whole(week, 1)) - 1);
    if (its_day < 1 || its_day > 7 || iso_week_of(thursday).year != its_year) return std::nullopt;
    return thursday + chrono::days(static_cast<int>(its_day) - 4);
  }
  const unsigned its_month = parts.whole(month, std::min((3 * parts.whole(quarter, 1)) - 2, 99U));
  const auto found =
      chrono::year(its_year) / chrono::month(its_month) / chrono::day(parts.whole(day, 1));
  return found.ok() ? std::optional(chrono::sys_days(found)) : std::nullopt;
}

/// One field of `moment`, which is in seconds of local time.
std::string spelt(const Field& model, double moment, const Parts& parts, bool padded) {
  const chrono::sys_days midnight = day_of(moment);
  const chrono::year_month_day today = midnight;
  const auto seconds = static_cast<int>(moment - seconds_at(midnight));
  const int width = padded ? 2 : 1;
  const std::size_t name_length = model.text.size() > 3 ? npos : 3;
  switch (model.role) {
    case year: {
      const int number = parts.has(week) ? iso_week_of(midnight).year : int{today.year()};
      return fmt::format("{:02}", model.text.size() <= 2 ? number % 100 : number);
    }
    case month:
      return fmt::format("{:0{}}", unsigned{today.month()}, width);
    case day:
      if (parts.has(week)) return std::to_string(chrono::weekday(midnight).iso_encoding());
      return fmt::format("{:0{}}", unsigned{today.day()}, width);
    case hour:
      return fmt::format("{:0{}}",
                         parts.has(meridiem) ? (((seconds / 3600) + 11) % 12) + 1 : seconds / 3600,
                         width);
    case minute:
      return fmt::format("{:0{}}", parts.has(hour) ? seconds / 60 % 60 : seconds / 60,
                         model.text.size());
    case second:
      return fmt::format("{:02}", seconds % 60);
    case fraction:
      return fmt::format("{:.{}f}", moment - std::floor(moment), model.text.size()).substr(2);
    case month_name:
      return std::format("{:%B}", today.month()).substr(0, name_length);
    case weekday_name:
      return std::format("{:%A}", chrono::weekday(midnight)).substr(0, name_length);
    case day_of_year:
      return std::to_string((midnight - chrono::sys_days(today.year() / 1 / 1)).count() + 1);
    case quarter:
      return std::to_string((unsigned{today.month()} + 2) / 3);
    case week:
      return fmt::format("{:0{}}", iso_week_of(midnight).number, width);
    case meridiem:
      return seconds < 12 * 3600 ? "AM" : "PM";
    case ordinal:
      return "";
    default:
      return std::string(model.text);
  }
}

}  // namespace

int Instant::month_number() const {
  const chrono::year_month_day today = date_of(*this);
  return (12 * int{today.year()}) + static_cast<int>(unsigned{today.month()});
}

bool Instant::ends_month() const {
  return date_of({kind, value + seconds_a_day, zone}).day() == chrono::day(1);
}

unsigned Instant::weekday() const {
  return chrono::weekday(day_of(value + zone)).c_encoding();
}

unsigned Instant::day_of_month() const {
  return unsigned{date_of(*this).day()};
}

Instant Instant::months_later(int months, unsigned day) const {
  const chrono::year_month_day today = date_of(*this);
  const chrono::year_month later = (today.year() / today.month()) + chrono::months(months);
  const chrono::year_month_day found =
      later / std::min(chrono::day(day), (later / chrono::last).day());
  return {kind, value + (seconds_at(found) - seconds_at(today)), zone};
}

bool is_date(std::string_view cell) {
  if (cell.size() > 48 || cell.starts_with('-') ||
      cell.find_first_of("0123456789") == std::string_view::npos)
    return false;
  const Fields fields = fields_of(cell, {Notation::Kind::day_first});
  if (fields.size() < 2) return false;
  if (cell.find_first_not_of("0123456789-/:.,+ ") != std::string_view::npos) return true;
  if (cell.contains(':')) return !cell.contains(',') || fields.back().role == fraction;
  // Numbers side by side are none.
  return cell.find_first_of(", ") == std::string_view::npos &&
         (cell.find_first_of("/-") != std::string_view::npos || std::ranges::count(cell, '.') == 2);
}

std::optional<Instant> read_stamp(std::string_view stamp, const Notation& notation) {
  if (notation.kind <= Notation::Kind::unix_time) {
    const auto number = number_in(stamp, Decimal::point);
    const auto value = number ? number : number_in(stamp, Decimal::comma);
    if (!value || std::abs(*value) > 1e20) return std::nullopt;
    const bool dated = notation.kind == Notation::Kind::unix_time;
    return Instant{dated ? Instant::Kind::date : Instant::Kind::number, *value / notation.ticks};
  }
  const Fields fields = fields_of(stamp, notation);
  const Parts parts(fields);
  const double hours = parts.has(meridiem)
                           ? std::fmod(parts.get(hour, 0), 12) + parts.get(meridiem, 0)
                           : parts.get(hour, 0);
  const double time =
      (3600 * hours) + (60 * parts.get(minute, 0)) + parts.get(second, 0) + parts.get(fraction, 0);
  if (!parts.has(year) && !parts.has(month)) {
    if (!parts.has(minute) || parts.has(day) || time > 1e12) return std::nullopt;
    return Instant{Instant::Kind::time_of_day, time, 0, seconds_a_day};
  }
  const auto midnight = day_in(parts);
  if (!midnight || time > seconds_a_day) return std::nullopt;
  const double days_in_century = parts.short_year ? 36525 : 0;
  return Instant{Instant::Kind::date, seconds_at(*midnight) + time - parts.zone_seconds,
                 parts.zone_seconds, seconds_a_day * (parts.has(year) ? days_in_century : 365)};
}

std::string write_stamp(const Instant& instant, std::string_view model, const Notation& notation) {
  if (notation.kind <= Notation::Kind::unix_time) {
    const double number = instant.value * notation.ticks;
    const bool whole =
        std::abs(number) >= 1e9 && model.find_first_of(".,") == std::string_view::npos;
    return whole ? fmt::format("{:.0f}", number) : fmt::format("{:.13g}", number);
  }
  const Fields fields = fields_of(model, notation);
  const Parts parts(fields);
  double ticks = 1;  // in a second, as far as the model shows them
  for (const Field& field : fields) {
    if (field.role == fraction) ticks = std::pow(10, std::min<std::size_t>(field.text.size(), 6));
  }
  const double moment = (std::round((instant.value + parts.zone_seconds) * ticks) + 0.01) / ticks;
  std::string stamp;
  std::size_t copied = 0;
  for (const Field& field : fields) {
    const auto start = static_cast<std::size_t>(&field.text.front() - &model.front());
    stamp.append(model.substr(copied, start - copied)) +=
        spelt(field, moment, parts, notation.padded);
    copied = start + field.text.size();
  }
  return stamp.append(model.substr(copied));
}

bool has_short_field(std::string_view stamp, const Notation& notation) {
  const Fields fields = fields_of(stamp, notation);
  return std::ranges::any_of(fields, [&](const Field& field) {
    const bool weekday = field.role == day && std::ranges::contains(fields, week, &Field::role);
    return (field.role <= hour || field.role == week) && !weekday && field.text.size() == 1;
  });
}

}  // namespace foreflow::table
