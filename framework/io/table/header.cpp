#include <algorithm>
#include <ranges>
#include <set>

#include "framework/io/table/sample_row.hpp"

namespace foreflow::table {
namespace {

/// The rows just above the data, the nearest first.
std::vector<const SampleRow*> last_block(std::span<const SampleRow> above, bool comments) {
  constexpr std::size_t most_rows = 4;
  std::vector<const SampleRow*> block;
  for (const SampleRow& row : std::views::reverse(above)) {
    if (row.comment != comments && block.empty() && !comments) continue;
    if (row.comment != comments || block.size() == most_rows) break;
    block.push_back(&row);
    if (row.set_apart) break;
  }
  return block;
}

/// A row of units has brackets, or the same one twice.
bool tells_columns_apart(const SampleRow* row) {
  const auto is_unit = [](const std::string& cell) {
    return is_missing_mark(cell) || cell[0] == '(' || cell[0] == '[';
  };
  return !std::ranges::all_of(row->cells, is_unit) &&
         std::set(row->cells.begin(), row->cells.end()).size() == row->cells.size();
}

}  // namespace

void name_columns(std::vector<Column>& columns, std::span<const SampleRow> above, bool row_names,
                  bool may_add) {
  const auto is_full = [&](const SampleRow* row) {
    return row->comment ? row->cells.size() == columns.size() : row->cells.size() >= columns.size();
  };
  std::vector<const SampleRow*> rows = last_block(above, false);
  if (row_names && !rows.empty() && rows.front()->cells.size() + 1 == columns.size() &&
      std::ranges::none_of(rows, is_full)) {
    for (std::size_t c = 1; c < columns.size(); ++c)
      columns[c].names = {rows.front()->cells[c - 1]};
    return;
  }
  if (std::ranges::none_of(rows, is_full)) {
    rows = last_block(above, true);
    std::erase_if(rows, std::not_fn(is_full));
  }
  for (const SampleRow& row : std::views::reverse(above)) {
    if (rows.empty() && !row.comment && is_full(&row)) rows = {&row};
  }
  if (rows.empty()) return;

  auto chief = std::ranges::find_if(
      rows, [&](const SampleRow* row) { return is_full(row) && tells_columns_apart(row); });
  if (chief == rows.end()) chief = std::ranges::find_if(rows, is_full);
  if (may_add) columns.resize((*chief)->cells.size());
  // What is short and above the chief row is a title.
  rows.erase(std::remove_if(chief + 1, rows.end(), std::not_fn(is_full)), rows.end());
  std::rotate(rows.begin(), chief, chief + 1);
  for (const SampleRow* row : rows) {
    for (std::size_t c = 0; c < std::min(columns.size(), row->cells.size()); ++c) {
      if (!row->cells[c].empty()) columns[c].names.push_back(row->cells[c]);
    }
  }
}

}  // namespace foreflow::table
