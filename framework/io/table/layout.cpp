#include "framework/io/table/layout.hpp"

#include <algorithm>

#include "framework/base/text.hpp"
#include "framework/io/table/stamp.hpp"

namespace foreflow::table {
namespace {

/// Without what changes from row to row.
std::string skeleton(std::string_view text) {
  std::string rest(text);
  std::erase_if(rest, [](char c) { return std::string_view("0123456789.- ").contains(c); });
  return rest;
}

/// It ends in a number, or has one and is just like the line before. Words and a number with only
/// spaces between may be a device's greeting.
bool looks_like_a_row(std::string_view text, std::string_view before) {
  text = trimmed(text);
  if (is_remark(text) && !starts_with_identifier(text)) return false;
  const std::size_t last_cell = text.find_last_of(",;\t| ", text.find_last_not_of(",;|\""));
  const bool prose = last_cell != std::string_view::npos && text[last_cell] == ' ' &&
                     text.find_first_of(",;\t|") == std::string_view::npos &&
                     std::isalpha(static_cast<unsigned char>(text.front())) != 0;
  if (!prose && is_numeric(Splitter(',')(text.substr(last_cell + 1)).front())) return true;
  if (skeleton(text) != skeleton(trimmed(before))) return false;
  return std::ranges::any_of(std::string_view(",;\t| "), [&](char separator) {
    return std::ranges::any_of(Splitter(separator)(text), [](std::string_view cell) {
      return is_numeric(cell) || Affix::of(cell);
    });
  });
}

/// Enough records to judge by. From a pipe, those that have come when the first rows have.
std::vector<Record> take_sample(Records& records, std::size_t least_rows) {
  constexpr std::size_t enough_rows = 100;
  constexpr std::size_t most_records = 2000;
  constexpr std::size_t most_bytes = 1 << 18;
  std::vector<Record> sample;
  std::size_t rows = 0;
  std::size_t bytes = 0;
  // At least twice as many rows as lines of preamble, so that the lower half is all rows.
  for (Record record; sample.size() < most_records &&
                      (rows < enough_rows || 3 * rows < 2 * sample.size()) &&
                      (bytes < most_bytes || sample.size() < 2) && !records.ended();) {
    if (!records.next(record, rows < least_rows)) {
      if (rows >= least_rows) break;
      continue;
    }
    // A pipe's rows may end in text that changes. They must not be waited on for long.
    const bool overdue = !records.bytes().size() && rows < least_rows && sample.size() > 1 &&
                         record.text.find_first_of(digits) == 0 &&
                         !trimmed(record.text).ends_with(',');
    rows +=
        overdue || looks_like_a_row(record.text, sample.empty() ? "" : sample.back().text) ? 1 : 0;
    bytes += record.text.size();
    sample.push_back(record);
  }
  // A pipe's one row must not be outvoted by a device's greeting.
  if (rows == 1 && !records.ended() && sample.size() > 2)
    sample.resize(2 * sample.size(), Record(sample.back()));
  return sample;
}

bool meets(std::string_view cell, const std::string& wanted) {
  if (cell == wanted) return true;
  const auto number = parse_number(wanted);
  return number && number == parse_number(cell);
}

}  // namespace

Layout::Layout(Records& records, const Options& options) {
  const std::string& file = records.bytes().name();
  const std::vector<Record> sample = take_sample(records, options.least_rows);
  dialect = guess_dialect(sample, options.dialect, file);
  split_ = Splitter(dialect.separator);
  const Outline outline(sample, dialect.separator);
  columns = outline.columns;
  first_line = outline.first_line;
  blank_lines_are_gaps = columns.size() == 1 && !outline.double_spaced;
  for (const Record& record : sample)
    bytes_a_line +=
        static_cast<double>(record.text.size() + 1) / static_cast<double>(sample.size());

  for (const std::string& condition : options.conditions) {
    const std::size_t equals = condition.find('=');
    if (equals == std::string::npos)
      refuse(options.where, "{} is no condition; write COLUMN=VALUE", quote(condition));
    const std::size_t column =
        column_named(condition.substr(0, equals), columns, options.where, file);
    conditions.emplace_back(column, trimmed(std::string_view(condition).substr(equals + 1)));
    columns[column].kind = Column::Kind::text;
  }
  for (const std::string& name : options.columns)
    chosen.push_back(column_named(name, columns, options.where, file));
  if (chosen.empty()) chosen = {column_of_values(columns, options.where, file)};
  for (const Column& column : outline.columns) {
    if (column.kind == Column::Kind::time && !std::ranges::contains(chosen, column.place))
      times.push_back(column.place);
  }
  stamps = stamp_columns(columns, times);
  records.rewind([this](std::string_view line) { return parse(line) == Line::row && has_value(); });
}

Layout::Line Layout::parse(std::string_view text) {
  const std::string_view bare = trimmed(text);
  if (bare.empty())
    return dialect.separator == '\t' && text.starts_with('\t') ? Line::empty_row : Line::blank;
  cells_ = split_(text);
  if (std::ranges::all_of(cells_, &std::string_view::empty) && bare != "\"\"")
    return Line::empty_row;
  while (cells_.size() > 1 && cells_.back().empty()) cells_ = cells_.first(cells_.size() - 1);
  if (!is_remark(bare)) return judge_cells();

  const bool whole = cells_.size() == columns.size();
  const bool first_is_read = std::ranges::contains(chosen, 0) || std::ranges::contains(times, 0);
  if (whole && has_value() && !first_is_read &&
      (starts_with_identifier(bare) || columns[0].kind == Column::Kind::text) &&
      !bare.starts_with("# "))
    return judge_cells();
  cells_ = split_(bare.substr(1));
  return whole && has_value() ? Line::commented_row : Line::comment;
}

Layout::Line Layout::judge_cells() {
  const auto lacks_time = [&](std::size_t c) {
    return (columns[c].numeric || columns[c].dated) &&
           cell(c).find_first_of(digits) == std::string_view::npos && !is_missing_mark(cell(c));
  };
  if (cells_.size() == 1 && columns.size() > 1 && !is_numeric(cell(0)) && !is_date(cell(0)) &&
      !is_missing_mark(cell(0)))
    return Line::text;
  for (const auto& [column, wanted] : conditions) {
    if (!meets(cell(column), wanted)) return Line::unwanted;
  }
  if (std::ranges::any_of(times, lacks_time)) return has_value() ? Line::total : Line::text;
  if (cells_.size() > columns.size() ||
      (dialect.separator == ' ' && cells_.size() < columns.size()))
    return is_numeric(cell(0)) || is_date(cell(0)) ||
                   (has_value() && columns[0].kind == Column::Kind::text)
               ? Line::ragged
               : Line::text;
  return Line::row;
}

bool Layout::has_value() const {
  return std::ranges::any_of(
      chosen, [&](std::size_t c) { return is_numeric(columns[c].affix.removed_from(cell(c))); });
}

void Layout::stamp(std::string& into) const {
  into.clear();
  for (const std::size_t column : stamps) (into += cell(column)) += cell_break;
  if (!into.empty()) into.pop_back();
}

std::string Layout::time_cells() const {
  std::string cells;
  for (const std::size_t column : times) cells += text_cell(cell(column)) + ',';
  return cells;
}

std::string Layout::header(std::span<const std::size_t> of_columns) const {
  std::string cells;
  for (const std::size_t c : of_columns) {
    const std::string* name = columns[c].name_among(time_words);
    if (!name && !columns[c].names.empty()) name = &columns[c].names.front();
    cells += text_cell(name ? *name : "time") + ',';
  }
  return cells;
}

}  // namespace foreflow::table
