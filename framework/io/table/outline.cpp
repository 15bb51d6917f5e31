#include "framework/io/table/outline.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "framework/base/text.hpp"

namespace foreflow::table {
namespace {

enum class Content : std::uint8_t { missing, text, date, number };

struct Row {
  std::size_t place;
  bool comment;
  std::vector<std::string> cells;  ///< without empty ones at the end

  [[nodiscard]] Content content(std::size_t column) const {
    if (column >= cells.size() || is_missing_mark(cells[column])) return Content::missing;
    if (is_numeric(cells[column])) return Content::number;
    return is_date(cells[column]) ? Content::date : Content::text;
  }
};

std::vector<Row> rows_of(std::span<const Record> sample, char separator) {
  Splitter split(separator);
  std::vector<Row> rows;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    std::string_view text = sample[i].text;
    const bool comment = is_remark(text);
    if (comment) text.remove_prefix(std::min(text.find('#'), text.size() - 1) + 1);
    const auto& cells = split(text);
    Row row{i, comment, {cells.begin(), cells.end()}};
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    if (!row.cells.empty() || trimmed(text) == "\"\"") rows.push_back(std::move(row));
  }
  return rows;
}

/// What most cells of each column are, judged from the lower half of the rows that hold a number.
std::vector<Content> typical_contents(const std::vector<Row>& rows) {
  std::vector<const Row*> numbered;
  for (const Row& row : rows) {
    if (!row.comment && std::ranges::any_of(row.cells, is_numeric)) numbered.push_back(&row);
  }
  std::vector<std::array<std::size_t, 4>> votes;
  for (const Row* row : std::span(numbered).subspan(numbered.size() / 2)) {
    votes.resize(std::max(votes.size(), row->cells.size()));
    for (std::size_t c = 0; c < row->cells.size(); ++c) {
      ++votes[c][static_cast<std::size_t>(row->content(c))];
    }
  }
  std::vector<Content> typical;
  for (auto& count : votes) {
    count[0] = 0;
    typical.push_back(static_cast<Content>(std::ranges::max_element(count) - count.begin()));
  }
  return typical;
}

bool is_data(const Row& row, const std::vector<Content>& typical) {
  if (row.comment || typical.empty() || (row.cells.size() == 1 && typical.size() > 2)) return false;
  std::size_t fitting = 0;
  for (std::size_t c = 0; c < row.cells.size(); ++c) {
    const Content expected = c < typical.size() ? typical[c] : Content::missing;
    const Content found = row.content(c);
    if (expected >= Content::date && found != expected && found != Content::missing) return false;
    if (expected >= Content::date && found == expected) ++fitting;
  }
  const auto lacks = [](const std::string& cell) { return is_missing_mark(cell); };
  // A row of nothing but dashes is a row of units, unless it can only be a gap.
  return fitting > 0 || (std::ranges::all_of(row.cells, lacks) &&
                         (typical.size() == 1 || std::ranges::count(row.cells, "-") == 0));
}

/// A first row with a typing error must be refused as a row, not taken for the header.
bool is_flawed_row(const Row& row, const Row* above, const std::vector<Content>& typical) {
  if (row.comment || row.cells.size() != typical.size()) return false;
  if (typical.size() > 1 && typical[0] >= Content::date && row.content(0) == typical[0]) {
    return true;
  }
  const auto looks_like_number = [](const std::string& cell) {
    const std::string start = lower_case(cell.substr(cell.starts_with('-') ? 1 : 0));
    return is_numeric(start.substr(0, 1)) || start == "inf" || start == "infinity" ||
           start.starts_with('#');
  };
  return above && above->cells.size() >= row.cells.size() &&
         std::ranges::all_of(row.cells, looks_like_number);
}

/// The last row above the data that names most columns. A row of units does not.
const Row* header_among(std::span<const Row> above, std::size_t columns) {
  const Row* header = nullptr;
  for (const Row& row : above) {
    const auto is_unit = [](const std::string& cell) {
      return is_missing_mark(cell) || cell[0] == '(' || cell[0] == '[';
    };
    if (header && std::ranges::all_of(row.cells, is_unit)) continue;
    if (row.comment ? row.cells.size() == columns && (!header || header->comment)
                    : row.cells.size() >= columns) {
      header = &row;
    }
  }
  return header;
}

bool is_named_like_time(const std::string& name) {
  static constexpr std::array words{"date",  "datetime", "time", "timestamp", "year",    "month",
                                    "week",  "day",      "hour", "minute",    "seconds", "index",
                                    "frame", "datum",    "jahr", "zeit",      "unnamed"};
  const std::string lower = lower_case(name);
  const std::string word = lower.substr(0, lower.find_first_of(" _([:"));
  return std::ranges::find(words, word) != words.end();
}

/// Whether a column rises in even steps, as a count does, or holds rising dates such as 19580329.
bool counts_up(std::span<const Row> rows, std::size_t column) {
  std::vector<double> values;
  for (const Row& row : rows) {
    if (row.comment) continue;
    if (row.content(column) != Content::number) return false;
    const std::string& cell = row.cells[column];
    values.push_back(
        number_in(cell, Decimal::point).value_or(number_in(cell, Decimal::comma).value_or(0)));
  }
  if (values.size() < 3) return false;
  const double step = (values.back() - values.front()) / static_cast<double>(values.size() - 1);
  const bool dates = values.front() > 1.7e7 && values.back() < 2.2e7;
  return std::ranges::adjacent_find(values, [&](double a, double b) {
           return b <= a || (!dates && std::abs(b - a - step) > 0.1 * step);
         }) == values.end();
}

void classify(std::vector<Column>& columns, const std::vector<Content>& typical,
              std::span<const Row> rows) {
  // A named column that is empty so far may yet hold the values.
  const bool more_to_come = columns.size() > typical.size() && !columns.back().name.empty();
  auto numeric = std::ranges::count(typical, Content::number) + (more_to_come ? 1 : 0);
  for (std::size_t c = 0; c < typical.size(); ++c) {
    Column& column = columns[c];
    column.has_digits = typical[c] >= Content::date;
    if (typical[c] == Content::number) {
      const bool time =
          numeric > 1 && (is_named_like_time(column.name) || (c == 0 && counts_up(rows, c)));
      column.kind = time ? Column::Kind::time : Column::Kind::values;
      if (time) --numeric;
    } else if (typical[c] != Content::missing) {
      const bool time = typical[c] == Content::date || is_named_like_time(column.name);
      column.kind = time ? Column::Kind::time : Column::Kind::text;
    }
  }
}

std::string label_of(const std::vector<Column>& columns, std::size_t c) {
  return columns[c].name.empty() ? std::to_string(c + 1) : quote(columns[c].name);
}

std::size_t column_of_values(const std::vector<Column>& columns, const std::string& file,
                             const Location& where) {
  std::size_t found = columns.size() - 1;
  std::vector<std::string> choices;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (columns[c].kind != Column::Kind::values) continue;
    found = c;
    choices.push_back(label_of(columns, c));
  }
  if (choices.size() <= 1) return found;
  refuse(where, "'{}' has several columns of values; choose with 'column' (--column) among {}",
         file, list_of(choices));
}

/// By its exact name, else by its name in any case, else by its number.
std::size_t column_named(const std::string& name, const std::vector<Column>& columns,
                         const std::string& file, const Location& where) {
  std::vector<std::size_t> exact;
  std::vector<std::size_t> alike;
  std::vector<std::string> choices;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (columns[c].name == name) exact.push_back(c);
    if (lower_case(columns[c].name) == lower_case(trimmed(name))) alike.push_back(c);
    choices.push_back(label_of(columns, c));
  }
  const auto& matches = exact.empty() ? alike : exact;
  if (matches.size() == 1) return matches[0];
  if (matches.size() > 1) {
    refuse(where, "'{}' has several columns named {}; choose by number: {} or {}", file,
           quote(name), matches[0] + 1, matches[1] + 1);
  }
  const double number = parse_number(name).value_or(0);
  if (number >= 1 && number <= static_cast<double>(columns.size()) &&
      number == std::floor(number)) {
    return static_cast<std::size_t>(number) - 1;
  }
  refuse(where, "'{}' has no column {}; its columns, numbered from 1, are {}", file, quote(name),
         list_of(choices));
}

}  // namespace

Outline::Outline(std::span<const Record> sample, char separator) {
  const std::vector<Row> rows = rows_of(sample, separator);
  const std::vector<Content> typical = typical_contents(rows);
  auto first = std::ranges::find_if(rows, [&](const Row& row) { return is_data(row, typical); });
  // With no number in sight, all but a header are rows: gaps, or text that the reader refuses.
  if (typical.empty() && !rows.empty()) {
    first = rows.begin() + (rows[0].content(0) == Content::missing ? 0 : 1);
  }
  while (first != rows.begin() &&
         is_flawed_row(first[-1], first - rows.begin() > 1 ? &first[-2] : nullptr, typical)) {
    --first;
  }
  first_row = first == rows.end() ? sample.size() : first->place;

  const Row* header = header_among({rows.begin(), first}, typical.size());
  columns.resize(std::max(
      {typical.size(), header && separator != ' ' ? header->cells.size() : 0, std::size_t{1}}));
  for (std::size_t c = 0; header && c < std::min(columns.size(), header->cells.size()); ++c) {
    columns[c].name = header->cells[c];
  }
  classify(columns, typical, {first, rows.end()});
  double_spaced = rows.end() - first > 3 &&
                  std::adjacent_find(first, rows.end(), [](const Row& a, const Row& b) {
                    return b.place != a.place + 2;
                  }) == rows.end();
}

std::vector<std::size_t> Outline::choose(const std::vector<std::string>& wanted,
                                         const std::string& file, const Location& where) const {
  std::vector<std::size_t> chosen;
  if (wanted.empty()) chosen.push_back(column_of_values(columns, file, where));
  for (const std::string& name : wanted) chosen.push_back(column_named(name, columns, file, where));
  return chosen;
}

}  // namespace foreflow::table
