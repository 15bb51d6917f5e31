#include "framework/io/table/outline.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "framework/base/text.hpp"
#include "framework/io/table/sample_row.hpp"

namespace foreflow::table {
namespace {

using Rows = std::vector<SampleRow>;
using Contents = std::vector<Content>;

Rows rows_of(std::span<const Record> sample, char separator) {
  Splitter split(separator);
  Rows rows;
  bool set_apart = false;
  const bool all_marked = std::ranges::none_of(sample, [](const Record& record) {
    return !is_remark(record.text) && record.text.find_first_of("0123456789") != std::string::npos;
  });
  for (const Record& record : sample) {
    std::string_view text = record.text;
    const bool comment = is_remark(text) && !(all_marked && starts_with_identifier(text));
    if (comment && !trimmed(text).empty()) text.remove_prefix(text.find('#') + 1);
    const auto& cells = split(text);
    SampleRow row{record.line, comment, set_apart, {cells.begin(), cells.end()}};
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    set_apart = row.cells.empty() && trimmed(text) != "\"\"";
    if (!set_apart) rows.push_back(std::move(row));
  }
  return rows;
}

/// Takes off what most numbers of a column carry, such as a currency.
std::vector<Affix> strip_affixes(Rows& rows) {
  std::vector<Affix> affixes;
  const auto lower_half = std::span(rows).last((rows.size() + 1) / 2);
  for (std::size_t c = 0;
       std::ranges::any_of(lower_half, [c](const SampleRow& row) { return c < row.cells.size(); });
       ++c) {
    std::vector<Affix> found;
    for (const SampleRow& row : lower_half) {
      if (row.comment || row.content(c) == Content::missing) continue;
      if (const auto affix = Affix::of(row.cells[c])) found.push_back(*affix);
    }
    const bool most = !found.empty() && 2 * std::ranges::count(found, found[found.size() / 2]) >
                                            std::ssize(lower_half);
    const Affix& affix = affixes.emplace_back(most ? found[found.size() / 2] : Affix{});
    for (SampleRow& row : rows) {
      if (most && c < row.cells.size() && Affix::of(row.cells[c]) == affix)
        row.cells[c] = affix.removed_from(row.cells[c]);
    }
  }
  return affixes;
}

/// What a column holds, judged from the lower half of the rows that have a number.
Content typical_content(std::span<const SampleRow* const> numbered, std::size_t column) {
  std::array<std::size_t, 4> votes{};
  std::set<std::string> texts;
  for (const SampleRow* row : numbered.subspan(numbered.size() / 2)) {
    ++votes.at(static_cast<std::size_t>(row->content(column)));
    if (row->content(column) == Content::text) texts.insert(row->cells[column]);
  }
  const std::size_t empty = std::exchange(votes[0], 0);
  const auto content = static_cast<Content>(std::ranges::max_element(votes) - votes.begin());
  if (content != Content::text) return content;
  // A few marks, such as ***, may be in most rows of a column of numbers.
  const auto numbers = std::ranges::count_if(
      numbered, [&](const SampleRow* row) { return row->content(column) == Content::number; });
  if (numbers > std::ssize(texts) && texts.size() <= 2) return Content::number;
  return empty > votes[1] ? Content::missing : Content::text;
}

Contents typical_contents(const Rows& rows) {
  std::vector<const SampleRow*> numbered;
  for (const SampleRow& row : rows) {
    if (!row.comment && std::ranges::any_of(row.cells, is_numeric)) numbered.push_back(&row);
  }
  // A log may have had no values yet.
  for (std::size_t i = 0, any = numbered.size(); any == 0 && i < rows.size(); ++i) {
    if (!rows[i].comment && rows[i].cells.size() == 1 && rows[i].content(0) == Content::date)
      numbered.push_back(&rows[i]);
  }
  std::size_t width = 0;
  for (const SampleRow* row : std::span(numbered).subspan(numbered.size() / 2))
    width = std::max(width, row->cells.size());
  // A cell that one row has, and no other nor the header, makes no column.
  const auto reaches = [&](const SampleRow& row) { return row.cells.size() >= width; };
  while (numbered.size() > 4 && width > 1 && std::ranges::count_if(rows, reaches) == 1) --width;
  Contents typical;
  for (std::size_t c = 0; c < width; ++c) typical.push_back(typical_content(numbered, c));
  return typical;
}

bool is_data(const SampleRow& row, const Contents& typical) {
  if (typical.empty() || (row.cells.size() == 1 && typical.size() > 2)) return false;
  if (row.comment && (typical[0] != Content::text || row.cells.size() != typical.size()))
    return false;
  std::size_t fitting = 0;
  for (std::size_t c = 0; c < std::min(row.cells.size(), typical.size()); ++c) {
    if (typical[c] < Content::date || row.content(c) == Content::missing) continue;
    if (row.content(c) != typical[c]) return false;
    ++fitting;
  }
  // A row of nothing but dashes is a row of units, unless it can only be a gap.
  return fitting > 0 || (std::ranges::all_of(row.cells, is_missing_mark) &&
                         (typical.size() == 1 || !std::ranges::contains(row.cells, "-")));
}

/// Stray text in the first rows must be counted, not taken for the header.
bool is_flawed_row(const SampleRow& row, const SampleRow* above, const SampleRow* below,
                   const Contents& typical) {
  if (row.comment || row.cells.size() != typical.size()) return false;
  for (std::size_t c = 0; typical.size() > 1 && c < typical.size(); ++c) {
    if (row.content(c) == typical[c] &&
        (typical[c] == Content::date || (c == 0 && typical[c] == Content::number)))
      return true;
  }
  if (!above || above->cells.size() < row.cells.size()) return false;
  if (row.cells.size() == 1 && (row.cells == above->cells || (below && row.cells == below->cells)))
    return true;
  return std::ranges::all_of(row.cells, [&](const std::string& cell) {
    const std::string start = lower_case(cell.substr(cell.starts_with('-') ? 1 : 0));
    return is_numeric(start.substr(0, 1)) || start == "inf" || start == "infinity" ||
           start.starts_with('#') || start.starts_with('*');
  });
}

Rows::const_iterator first_row(const Rows& rows, const Contents& typical) {
  // With no number in sight, all but a header are rows.
  if (typical.empty())
    return rows.begin() + (rows.empty() || rows[0].content(0) == Content::missing ? 0 : 1);
  const auto fits = [&](const SampleRow& row) { return is_data(row, typical); };
  // An instrument's settings, such as "Samples 5 5", have text where the rows have nothing.
  const auto is_setting = [&](const SampleRow& row) {
    return typical[0] == Content::missing && row.content(0) == Content::text;
  };
  auto first = std::ranges::find_if(
      rows, [&](const SampleRow& row) { return fits(row) && !is_setting(row); });
  if (first == rows.end()) first = std::ranges::find_if(rows, fits);
  while (
      first != rows.begin() &&
      (fits(first[-1]) || is_flawed_row(first[-1], first - rows.begin() > 1 ? &first[-2] : nullptr,
                                        first == rows.end() ? nullptr : &*first, typical))) {
    --first;
  }
  return first;
}

/// Whether a column rises in even steps, as a count does, or holds dates such as 19580329.
bool counts_up(std::span<const SampleRow> rows, std::size_t column, bool may_count) {
  std::vector<double> values;
  bool dates = true;
  for (const SampleRow& row : rows) {
    if (row.comment || (row.content(column) == Content::text && column == 0)) continue;
    if (row.content(column) != Content::number) return false;
    const std::string& cell = row.cells[column];
    values.push_back(read_stamp(cell, {}).value_or(Instant{}).value);
    dates = dates && cell.size() >= 8 && cell > "17" && cell < "22" &&
            read_stamp(cell, {Notation::Kind::year_first}) && !cell.contains('.');
  }
  if (values.size() < 3 || dates || !may_count) return values.size() >= 3 && dates;
  const double step = (values.back() - values.front()) / static_cast<double>(values.size() - 1);
  return std::ranges::adjacent_find(values, [&](double a, double b) {
           return b <= a || std::abs(b - a - step) > 0.1 * step;
         }) == values.end();
}

struct Position {
  bool among_numeric;  ///< Another column could hold the values.
  bool first;
  bool last;
};

Column::Kind kind_of(const Column& column, std::span<const SampleRow> rows, Position position) {
  const bool named = column.name_among(time_words) != nullptr;
  if (!column.numeric) return column.dated || named ? Column::Kind::time : Column::Kind::text;
  const bool time =
      position.among_numeric
          ? named || counts_up(rows, column.place, position.first && column.affix.empty())
          : named && !position.last && counts_up(rows, column.place, true);
  return time ? Column::Kind::time : Column::Kind::values;
}

void classify(std::vector<Column>& columns, const Contents& typical,
              std::span<const SampleRow> rows) {
  // A named column that is empty so far may yet hold the values.
  const bool more_to_come = columns.size() > typical.size() && !columns.back().names.empty();
  auto numeric = std::ranges::count(typical, Content::number) + (more_to_come ? 1 : 0);
  bool first_filled = true;
  for (std::size_t c = 0; c < typical.size(); ++c) {
    Column& column = columns[c];
    column.numeric = typical[c] == Content::number;
    column.dated = typical[c] == Content::date;
    const auto example = std::ranges::find_if(
        rows, [&](const SampleRow& row) { return !row.comment && row.content(c) == typical[c]; });
    if (typical[c] == Content::missing || example == rows.end()) continue;
    column.example = example->cells[c];
    column.varies = std::ranges::any_of(rows, [&](const SampleRow& row) {
      return row.content(c) == typical[c] && row.cells[c] != column.example;
    });
    column.kind = kind_of(column, rows, {numeric > 1, first_filled, c + 1 == typical.size()});
    numeric -= column.kind == Column::Kind::time && column.numeric ? 1 : 0;
    first_filled = false;
  }
}

}  // namespace

Outline::Outline(std::span<const Record> sample, char separator) {
  Rows rows = rows_of(sample, separator);
  const std::vector<Affix> affixes = strip_affixes(rows);
  const Contents typical = typical_contents(rows);
  const std::span<const SampleRow> data(first_row(rows, typical), rows.cend());
  if (!sample.empty()) first_line = data.empty() ? sample.back().line + 1 : data.front().line;

  columns.resize(std::max<std::size_t>(typical.size(), 1));
  const bool row_names = !data.empty() && typical.size() > 1 &&
                         (typical[0] == Content::text ||
                          (data.front().cells.front() == "1" && counts_up(data, 0, true)));
  name_columns(columns, std::span(rows).first(rows.size() - data.size()), row_names,
               separator != ' ');
  for (std::size_t c = 0; c < columns.size(); ++c) {
    columns[c].place = c;
    if (c < affixes.size()) columns[c].affix = affixes[c];
    if (const std::string label = columns[c].affix.label(); !label.empty())
      columns[c].names.push_back(label);
  }
  classify(columns, typical, data);
  double_spaced = data.size() > 3 &&
                  std::ranges::adjacent_find(data, [](const SampleRow& a, const SampleRow& b) {
                    return b.line != a.line + 2;
                  }) == data.end();
}

}  // namespace foreflow::table
