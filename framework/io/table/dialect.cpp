#include "framework/io/table/dialect.hpp"

#include <algorithm>
#include <array>

#include "framework/base/text.hpp"
#include "framework/io/table/stamp.hpp"

namespace foreflow::table {
namespace {

/// The number in a cell, as text, without any currency or unit.
std::string bare(std::string_view cell) {
  return Affix::of(cell).value_or(Affix{}).removed_from(cell);
}

/// How many characters of the records are in numbers and dates, or part them, with this separator.
std::size_t legibility(std::span<const Record> records, char separator) {
  Splitter split(separator);
  std::size_t legible = 0;
  for (const Record& record : records) {
    for (const std::string_view cell : split(record.text)) {
      if (is_date(cell) || is_missing_mark(cell)) {
        legible += cell.size() + 1;
      } else if (const std::string number = bare(cell); is_numeric(number)) {
        legible += number.size() + 1;
      }
    }
  }
  return legible;
}

/// Spaces also stand within a date.
bool has_number_or_date(const Record& record, char separator) {
  return std::ranges::any_of(Splitter(separator)(record.text), [&](std::string_view cell) {
    return is_numeric(bare(cell)) || (separator != ' ' && is_date(cell));
  });
}

bool splits(std::span<const Record> records, char separator) {
  Splitter split(separator);
  return std::ranges::any_of(records,
                             [&](const Record& record) { return split(record.text).size() > 1; });
}

/// "1,5" alone on a line is one number or two. The header, or a line without a comma, can tell.
char settle_lone_commas(std::span<const Record> lines, const std::string& name) {
  const auto one_number = [](const Record& line) {
    return is_numeric(Splitter(';')(line.text).front());
  };
  const auto first = std::ranges::find_if(lines, one_number);
  const std::span<const Record> rows(first, lines.end());
  const auto two_cells = [](const Record& line) { return Splitter(',')(line.text).size() > 1; };
  if (first != lines.begin()) return two_cells(*(first - 1)) ? ',' : ';';
  if (!std::ranges::all_of(rows, two_cells)) return ';';
  refuse(
      {name, first->line},
      "{} is ambiguous: it is two columns or one number; say which with separator ',' or decimal "
      "'comma' (--separator, --decimal)",
      quote(trimmed(first->text)));
}

char guess_separator(std::span<const Record> lines, Decimal decimal, const std::string& name) {
  // Titles and headers are at the top.
  const std::span<const Record> rows = lines.last((lines.size() + 1) / 2);
  char best = ';';
  std::size_t most = 0;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    const auto usable = [&](const Record& row) { return has_number_or_date(row, separator); };
    if (!splits(rows, separator) || std::ranges::none_of(rows, usable)) continue;
    if (separator == ',' && decimal == Decimal::comma && !splits(lines.first(1), ',')) continue;
    if (const std::size_t legible = legibility(rows, separator); legible > most) {
      most = legible;
      best = separator;
    }
  }
  // A header may have no rows yet.
  for (const char separator : {'\t', '|', ','}) {
    if (most == 0 && lines.size() == 1 && !splits(lines, best) && splits(lines, separator))
      return separator;
  }
  const bool whole_lines_are_numbers = std::ranges::all_of(rows, [](const Record& row) {
    return is_numeric(trimmed(row.text)) || is_missing_mark(trimmed(row.text));
  });
  if (best != ',' || !whole_lines_are_numbers) return best;
  if (decimal == Decimal::comma) return ';';
  return settle_lone_commas(lines, name);
}

Decimal guess_decimal(std::span<const Record> lines, char separator) {
  Splitter split(separator);
  int commas_lead = 0;
  bool any_comma = false;
  for (const Record& line : lines) {
    for (const std::string_view cell : split(line.text)) {
      const Decimal shown = decimal_shown_by(bare(cell));
      commas_lead +=
          static_cast<int>(shown == Decimal::comma) - static_cast<int>(shown == Decimal::point);
      any_comma = any_comma || (cell.contains(',') && is_numeric(cell));
    }
  }
  if (commas_lead != 0) return commas_lead > 0 ? Decimal::comma : Decimal::point;
  // Semicolons part the columns because the comma is taken.
  return any_comma && separator == ';' && splits(lines, ';') ? Decimal::comma : Decimal::unknown;
}

}  // namespace

bool is_remark(std::string_view record) {
  record = trimmed(record);
  if (!record.starts_with('#')) return record.empty();
  // Spreadsheets write errors such as #N/A and #DIV/0! in place of values.
  static constexpr std::array errors{"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                     "#NUM!", "#NAME?",  "#NULL!"};
  return std::ranges::none_of(errors, [&](const char* error) { return record.starts_with(error); });
}

bool starts_with_identifier(std::string_view record) {
  record = trimmed(record);
  return record.size() > 1 && record[0] == '#' && record[1] >= '0' && record[1] <= '9';
}

Dialect guess_dialect(std::span<const Record> sample, Dialect given, const std::string& name) {
  std::vector<Record> lines;
  std::ranges::copy_if(sample, std::back_inserter(lines), [](const Record& record) {
    return !is_remark(record.text) || starts_with_identifier(record.text);
  });
  if (given.separator == 0) given.separator = guess_separator(lines, given.decimal, name);
  if (given.decimal == Decimal::unknown) given.decimal = guess_decimal(lines, given.separator);
  return given;
}

}  // namespace foreflow::table
