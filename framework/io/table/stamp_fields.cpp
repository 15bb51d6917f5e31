#include "framework/io/table/stamp_fields.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "framework/base/text.hpp"

namespace foreflow::table {
namespace {

using enum Field::Role;
using Order = Notation::Kind;

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool is_letter(char c) {
  return (c | 32) >= 'a' && (c | 32) <= 'z';
}

double value_of(std::string_view digits) {
  double value = 0;
  for (const char digit : digits) value = (10 * value) + (digit - '0');
  return value;
}

/// The place, from 1, of the entry that has a name which starts with `word`; 0 if none has.
template <std::size_t Size>
double place_among(const std::array<std::string_view, Size>& names, const std::string& word) {
  const auto found = std::ranges::find_if(
      names, [key = " " + word](std::string_view entry) { return entry.contains(key); });
  return word.size() < 3 || found == names.end() ? 0
                                                 : static_cast<double>(found - names.begin() + 1);
}

/// Reads a stamp from left to right.
class Scanner {
 public:
  explicit Scanner(std::string_view stamp) : rest_(stamp) {}

  Fields scan() {
    constexpr std::size_t most_in_one_run = 6;
    while (!rest_.empty()) {
      if (fields_.size() + most_in_one_run > Fields::static_capacity) return {};
      if (is_digit(rest_.front())) {
        number(take_while(is_digit));
      } else if (is_letter(rest_.front())) {
        if (!word(take_while(is_letter))) return {};
      } else {
        before_ = rest_.front();
        rest_.remove_prefix(1);
        if (!std::string_view("-/:.,+ \x1f").contains(before_)) return {};
      }
    }
    return fields_;
  }

 private:
  std::string_view take_while(bool (*test)(char)) {
    std::size_t size = 0;
    while (size < rest_.size() && test(rest_[size])) ++size;
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }
  void add(Field::Role role, std::string_view digits) {
    fields_.push_back({role, digits, value_of(digits)});
  }
  [[nodiscard]] Field::Role last() const { return fields_.empty() ? unknown : fields_.back().role; }

  bool word(std::string_view text) {
    // With other languages, where their short forms are the English ones.
    static constexpr std::array<std::string_view, 12> months{" january januari janvier janeiro",
                                                             " february februari febbraio febrero",
                                                             " march marzo mars",
                                                             " april aprile",
                                                             " may mayo",
                                                             " june juni junio",
                                                             " july juli julio",
                                                             " august augustus",
                                                             " september septembre septiembre",
                                                             " october octobre octubre",
                                                             " november novembre noviembre",
                                                             " december"};
    static constexpr std::array<std::string_view, 7> weekdays{
        " monday montag", " tuesday", " wednesday", " thursday", " friday", " saturday", " sunday"};
    before_ = static_cast<char>(text.back() | 32);
    if (text.size() == 1)
      return before_ == 'q' || (!fields_.empty() && std::string_view("tzwm").contains(before_));
    const std::string lower = lower_case(text);
    before_ = ' ';
    if (const double number = place_among(months, lower); number > 0) {
      fields_.push_back({month_name, text, number});
    } else if (place_among(weekdays, lower) > 0) {
      fields_.push_back({weekday_name, text, 0});
    } else if (lower == "am" || lower == "pm") {
      fields_.push_back({meridiem, text, lower == "pm" ? 12.0 : 0.0});
    } else if (lower == "st" || lower == "nd" || lower == "rd" || lower == "th") {
      fields_.push_back({ordinal, text, 0});
    } else {
      // Only a zone's name, such as CEST, may follow the time.
      return text.size() <= 4 && (in_time() || last() == meridiem) &&
             (lower == "utc" || lower.ends_with('t'));
    }
    return fields_.size() > 1 || last() == month_name || last() == weekday_name;
  }

  [[nodiscard]] bool in_time() const { return last() >= minute && last() <= fraction; }

  void decimals(std::string_view digits) {
    if (last() == minute && fields_.size() > 1) {  // 0:07.5 is in minutes and seconds
      fields_.end()[-2].role = minute;
      fields_.back().role = second;
    }
    add(fraction, digits);
  }

  void number(std::string_view digits) {
    if (before_ == ':' && (last() == hour || last() == minute)) {
      add(last() == hour ? minute : second, digits);
    } else if ((before_ == '.' || before_ == ',') && (last() == minute || last() == second)) {
      decimals(digits);
    } else if (in_time() && (before_ == '+' || before_ == '-') && digits.size() % 2 == 0) {
      offset(digits);
    } else if (rest_.starts_with(':')) {
      add(hour, digits);
    } else if (before_ == 't') {
      run_together(hour, digits);
    } else if (fields_.empty() && digits.size() >= 6 && digits.size() <= 14) {
      add(year, digits.substr(0, 4));
      run_together(month, digits.substr(4));
    } else if (before_ == 'q') {
      add(quarter, digits);
    } else {
      add(before_ == 'w' ? week : unknown, digits);
    }
  }

  void run_together(Field::Role role, std::string_view digits) {
    for (; !digits.empty() && role <= second;
         role = static_cast<Field::Role>(static_cast<int>(role) + 1)) {
      add(digits.size() > 1 ? role : unknown, digits.substr(0, 2));
      digits.remove_prefix(std::min<std::size_t>(2, digits.size()));
    }
  }

  /// +01, +0100 or +01:00.
  void offset(std::string_view digits) {
    double minutes = value_of(digits.substr(2));
    if (rest_.starts_with(':')) {
      rest_.remove_prefix(1);
      minutes = value_of(take_while(is_digit));
    }
    const double seconds = 60 * ((60 * value_of(digits.substr(0, 2))) + minutes);
    fields_.push_back({zone, digits, before_ == '-' ? -seconds : seconds});
  }

  std::string_view rest_;
  char before_ = ' ';
  Fields fields_;
};

/// Gives the numbers that have no role yet those that are left, in the usual order.
bool assign_roles(Fields& fields, Order order) {
  const auto has = [&](Field::Role role) {
    return std::ranges::contains(fields, role, &Field::role);
  };
  const auto full_year = std::ranges::find_if(
      fields, [](const Field& field) { return field.role == unknown && field.text.size() == 4; });
  if (full_year != fields.end() && !has(year)) full_year->role = year;
  if (fields.front().role == year) order = Order::year_first;
  const bool has_month = has(month_name) || has(quarter) || has(week) || has(day_of_year);
  const auto numbers = std::ranges::count(fields, unknown, &Field::role);
  const bool lacks_day =
      has(quarter) || has(day_of_year) || (has(year) && !has_month && numbers == 1);

  std::array roles{year, month, day, hour, minute, second};
  if (order != Order::year_first) std::swap(roles[0], roles[2]);
  if (order == Order::month_first) std::swap(roles[0], roles[1]);
  auto field = fields.begin();
  for (const Field::Role role : roles) {
    field = std::ranges::find(field, fields.end(), unknown, &Field::role);
    if (field == fields.end()) return true;
    const bool taken = has(role) || (role == month && has_month) || (role == day && lacks_day);
    if (!taken) field->role = role;
  }
  return !has(unknown);
}

}  // namespace

Fields fields_of(std::string_view stamp, const Notation& notation) {
  Fields fields = Scanner(stamp).scan();
  if (fields.size() > 1 && fields[1].role == unknown && notation.after_year > YearPart::month) {
    constexpr std::array roles{quarter, week, day_of_year};
    fields[1].role = roles.at(static_cast<std::size_t>(notation.after_year) - 2);
  }
  if (!fields.empty() && !assign_roles(fields, notation.kind)) fields.clear();
  return fields;
}

}  // namespace foreflow::table
