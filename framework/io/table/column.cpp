#include "framework/io/table/column.hpp"

#include <algorithm>
#include <functional>

#include "framework/base/text.hpp"
#include "framework/io/table/stamp.hpp"

namespace foreflow::table {
namespace {

/// Without what depends on the case, or on the encoding.
std::string plain(std::string_view name) {
  std::string text = lower_case(trimmed(name));
  std::erase_if(text, [](unsigned char c) { return c >= 0x80; });
  return text;
}

std::string choices(std::span<const Column> columns,
                    const std::function<bool(const Column&)>& eligible) {
  std::vector<std::string> labels;
  for (const Column& column : columns) {
    if (!eligible(column)) continue;
    labels.push_back(column.label());
    if (column.names.empty() && !column.example.empty())
      labels.back() += " (such as " + quote(column.example) + ")";
  }
  return list_of(labels);
}

}  // namespace

std::string Column::label() const {
  return names.empty() ? std::to_string(place + 1) : quote(names.front());
}

const std::string* Column::name_among(std::string_view words) const {
  const auto found = std::ranges::find_if(names, [&](const std::string& name) {
    const std::string lower = lower_case(name.substr(name.starts_with('_') ? 1 : 0));
    return words.contains(" " + lower.substr(0, lower.find_first_of(" _([:")) + " ");
  });
  return found == names.end() ? nullptr : &*found;
}

std::size_t column_named(const std::string& name, std::span<const Column> columns,
                         const Location& where, const std::string& file) {
  using Test = std::function<bool(const Column&)>;
  const std::string wanted = plain(name);
  const auto any_name = [&](auto test) -> Test {
    return [&wanted, test](const Column& column) {
      return !wanted.empty() && std::ranges::any_of(column.names, test, plain);
    };
  };
  const auto chief = [](const Column& column) {
    return column.names.empty() ? "\n" : column.names.front();
  };
  for (const Test& test : {
           Test([&](const Column& column) { return chief(column) == name; }),
           Test([&](const Column& column) {
             return lower_case(chief(column)) == lower_case(trimmed(name));
           }),
           Test([&](const Column& column) {
             return parse_number(name) == static_cast<double>(column.place + 1);
           }),
           any_name([&](const std::string& other) { return other == wanted; }),
           any_name([&](const std::string& other) {
             return other.starts_with(wanted) && !parse_number(name);
           }),
       }) {
    std::vector<std::string> matches;
    for (const Column& column : columns) {
      if (test(column))
        matches.push_back(fmt::format("{} for {}", column.place + 1, column.label()));
    }
    if (matches.size() == 1) return std::ranges::find_if(columns, test)->place;
    if (!matches.empty())
      refuse(where, "'{}' has several columns named {}; choose by number: {}", file, quote(name),
             list_of(matches));
  }
  refuse(where, "'{}' has no column {}; its columns, numbered from 1, are {}", file, quote(name),
         choices(columns, [](const Column& /*column*/) { return true; }));
}

std::size_t column_of_values(std::span<const Column> columns, const Location& where,
                             const std::string& file) {
  // Numbers with a unit, such as "5 min", may be only labels.
  for (const bool bare : {true, false}) {
    const auto eligible = [bare](const Column& column) {
      return column.kind == Column::Kind::values && column.affix.empty() == bare;
    };
    const auto count = std::ranges::count_if(columns, eligible);
    if (count == 1) return std::ranges::find_if(columns, eligible)->place;
    if (count == 0) continue;
    refuse(where, "'{}' has several columns of values; choose with 'column' (--column) among {}",
           file, choices(columns, eligible));
  }
  return columns.size() - 1;
}

std::vector<std::size_t> stamp_columns(std::span<const Column> columns,
                                       std::span<const std::size_t> times) {
  std::vector<std::size_t> chosen;
  const auto add = [&](const std::function<bool(const Column&)>& test) {
    const auto found = std::ranges::find_if(times, [&](std::size_t c) { return test(columns[c]); });
    if (found != times.end()) chosen.push_back(*found);
    return found != times.end();
  };
  const auto named = [](std::string_view words) {
    return [words](const Column& column) { return column.name_among(words) != nullptr; };
  };
  const auto is_clock = [](const Column& column) {
    const auto instant = read_stamp(column.example, {Notation::Kind::day_first});
    return column.dated && instant && instant->kind == Instant::Kind::time_of_day;
  };
  const auto is_day = [&](const Column& column) { return column.dated && !is_clock(column); };
  // A query's start and stop are dates too, but always the same.
  bool has_day =
      add([&](const Column& column) { return is_day(column) && column.varies; }) ||
      add([&](const Column& column) { return is_day(column) && named(time_words)(column); }) ||
      add(is_day) || add([&](const Column& column) {
        return column.example.size() >= 6 && named(" date datum ")(column);
      });
  if (!has_day && add(named(" year jahr "))) {
    add(named(" month "));
    has_day = add(named(" day "));
    if (chosen.size() == 1 && !add(named(" week "))) add(named(" quarter "));
  }
  const bool lacks_time = has_day && columns[chosen.front()].example.size() <= 12 &&
                          !columns[chosen.front()].example.contains(':');
  if ((lacks_time || chosen.empty()) && add(is_clock)) return chosen;
  if (lacks_time && add(named(" hour "))) add(named(" minute "));
  if (chosen.empty() && !add([](const Column& column) {
        return column.numeric && column.name_among(" time timestamp seconds zeit ");
      }))
    add([](const Column& column) { return column.numeric; });
  return chosen;
}

YearPart year_part(std::span<const Column> columns, std::span<const std::size_t> stamps) {
  if (stamps.empty() || !columns[stamps.front()].name_among(" year jahr "))
    return YearPart::no_year;
  const Column& second = columns[stamps[stamps.size() > 1 ? 1 : 0]];
  if (second.name_among(" week ")) return YearPart::week;
  if (second.name_among(" quarter ")) return YearPart::quarter;
  return second.name_among(" day ") ? YearPart::day : YearPart::month;
}

}  // namespace foreflow::table
