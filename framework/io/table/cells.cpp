#include "framework/io/table/cells.hpp"

#include <csv.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>

#include "framework/base/text.hpp"
#include "framework/io/table/stamp.hpp"

namespace foreflow::table {
namespace {

/// A file system fills with NULs what a logger had not yet written when the power failed.
bool is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\r' || c == '\0';
}

/// `decimal` is the decimal mark; `grouping`, a space or an apostrophe may stand between thousands.
std::optional<double> spelt_out(std::string_view cell, char decimal, char grouping) {
  std::string text(cell);
  boost::replace_first(text, "\u2212", "-");
  for (const char* gap : {"\u00a0", "\u202f", "\u2009", "'", "\u2019"}) {
    boost::replace_all(text, gap, " ");
  }
  text = trimmed(text);
  std::ranges::replace(text, grouping, ' ');
  const std::size_t first = std::min(text.find_first_not_of("+-"), text.size());
  std::size_t end = std::min(text.find_first_not_of("0123456789 ", first), text.size());
  if (text.find(' ') < end) {
    for (; end >= first + 5 && text[end - 4] == ' '; end -= 4) text.erase(end - 4, 1);
    if (end - first > 3 || text[first] == '0') return std::nullopt;
  }
  std::ranges::replace(text, decimal, '.');
  return parse_number(text);
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

const std::vector<std::string_view>& Splitter::operator()(std::string_view record) {
  cells_.clear();
  if (separator_ == ' ') record = trimmed(record);
  // An odd quote is a stray one, or stands for inches.
  if (record.contains('"') && std::ranges::count(record, '"') % 2 == 0) {
    split_quoted(record);
    return cells_;
  }
  while (true) {
    const std::size_t end = record.find(separator_);
    const std::string_view cell = trimmed(record.substr(0, end));
    const bool quoted = cell.size() > 1 && cell.front() == '\'' && cell.back() == '\'';
    cells_.push_back(quoted ? cell.substr(1, cell.size() - 2) : cell);
    if (end == npos) return cells_;
    record.remove_prefix(end + 1);
    if (separator_ == ' ') record = trimmed(record);
  }
}

/// libcsv is several times slower than a search for separators, so it gets only what needs it.
void Splitter::split_quoted(std::string_view record) {
  unquoted_.clear();
  unquoted_.reserve(record.size());  // so that the views stay valid
  const auto take_cell = [](void* text, std::size_t size, void* self) {
    auto& splitter = *static_cast<Splitter*>(self);
    if (!text && splitter.separator_ == ' ') return;
    const std::size_t start = splitter.unquoted_.size();
    if (text) splitter.unquoted_.append(static_cast<const char*>(text), size);
    splitter.cells_.push_back(trimmed(std::string_view(splitter.unquoted_).substr(start)));
  };
  csv_parser parser{};
  csv_init(&parser, CSV_EMPTY_IS_NULL);
  csv_set_delim(&parser, static_cast<unsigned char>(separator_));
  csv_parse(&parser, record.data(), record.size(), take_cell, nullptr, this);
  csv_fini(&parser, take_cell, nullptr, this);
  csv_free(&parser);
  if (cells_.empty()) cells_.emplace_back();
}

bool is_missing_mark(std::string_view cell) {
  static constexpr std::array marks{"",     "na",   "nan",    "-nan",    "n/a", "#n/a",
                                    "<na>", "null", "none",   "missing", "-",   "--",
                                    "?",    ".",    "\u2013", "\u2014"};
  return std::ranges::any_of(
      marks, [&](const char* mark) { return boost::iequals(cell, mark, std::locale::classic()); });
}

std::optional<Affix> Affix::of(std::string_view cell) {
  std::size_t first = cell.find_first_of(digits);
  const std::size_t label_end = cell.find_last_of(":=");
  if (label_end != npos && first > 0) first = cell.find_first_of(digits, label_end);
  if (first == npos || cell.size() > 48 || is_date(cell)) return std::nullopt;
  const std::size_t end = cell.find_last_of(digits) + 1;
  while (first > 0 && std::string_view("-+. ").contains(cell[first - 1])) --first;
  Affix affix{std::string(cell.substr(0, first).substr(cell.starts_with('-') && first > 0 ? 1 : 0)),
              std::string(cell.substr(end))};
  // A word and a number, such as n146, is an identifier.
  const bool marks = affix.prefix.empty() ||
                     std::string_view("$:=").contains(affix.prefix.back()) ||
                     static_cast<unsigned char>(affix.prefix.back()) >= 0x80;
  const std::string_view number = trimmed(cell.substr(first, end - first));
  if (affix.empty() || !marks || is_numeric(cell) || !is_numeric(number)) return std::nullopt;
  return affix;
}

std::string Affix::removed_from(std::string_view cell) const {
  std::string number(cell.substr(0, cell.size() - (cell.ends_with(suffix) ? suffix.size() : 0)));
  if (const std::size_t at = number.find(prefix); at <= 1) number.erase(at, prefix.size());
  return std::string(trimmed(number));
}

bool Affix::may_multiply() const {
  static constexpr std::array prefixes{"p", "n", "u", "\u00b5", "\u03bc", "m",
                                       "k", "K", "M", "G",      "B",      "T"};
  return std::ranges::contains(prefixes, trimmed(suffix));
}

std::string Affix::label() const {
  return prefix.ends_with(':') || prefix.ends_with('=') ? prefix.substr(0, prefix.size() - 1) : "";
}

bool is_numeric(std::string_view cell) {
  return number_in(cell, Decimal::point) || number_in(cell, Decimal::comma);
}

std::optional<double> number_in(std::string_view cell, Decimal decimal) {
  if (cell.ends_with(',')) return std::nullopt;
  if (decimal != Decimal::comma) {
    if (const auto plain = parse_number(cell)) return plain;
  } else if (std::array<char, 40> text{}; cell.size() <= text.size() && !cell.contains('.')) {
    std::ranges::replace_copy(cell, text.begin(), ',', '.');
    if (const auto plain = parse_number({text.data(), cell.size()})) return plain;
  }
  if (cell.find_first_of(digits) == npos) return std::nullopt;
  const auto with_point = spelt_out(cell, '.', ',');
  if (decimal == Decimal::point) return with_point;
  const auto with_comma = spelt_out(cell, ',', '.');
  if (decimal == Decimal::comma || !with_point) return with_comma;
  return with_comma && with_comma != with_point ? std::nullopt : with_point;
}

Decimal decimal_shown_by(std::string_view cell) {
  const bool point = number_in(cell, Decimal::point).has_value();
  if (point == number_in(cell, Decimal::comma).has_value()) return Decimal::unknown;
  return point ? Decimal::point : Decimal::comma;
}

std::string text_cell(std::string_view text) {
  const std::string_view start = trimmed(text).substr(0, 1);
  const bool formula = text.starts_with('\t') || text.starts_with('\r') ||
                       (start.find_first_of("=+-@") != npos && !parse_number(text));
  std::string cell = (formula ? "'" : "") + std::string(text);
  if (cell.find_first_of(",;\t\"\r\n") == npos) return cell;
  return '"' + boost::replace_all_copy(cell, "\"", "\"\"") + '"';
}

}  // namespace foreflow::table
