#include "framework/io/table/several_series.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

namespace foreflow::table {
namespace {

constexpr std::string_view or_ignore =
    "or, if it is one series, set 'time' to ignore (--time ignore)";

bool names_series(const Column& column) {
  static constexpr std::string_view words =
      " id entity sensor station stations series symbol ticker device topic site store item unique "
      "tag metric variable country location city ";
  return column.name_among(words) ||
         (!column.names.empty() && boost::iends_with(column.names.front(), "_id"));
}

bool could_be_key(const Layout& layout, const Column& column) {
  return column.kind != Column::Kind::time && !std::ranges::contains(layout.chosen, column.place) &&
         (column.kind == Column::Kind::text || names_series(column));
}

std::string cell_of(Layout& layout, const Record& row, std::size_t column) {
  layout.parse(row.text);
  return std::string(layout.cell(column));
}

[[noreturn]] void refuse_several(const Location& where, std::string_view how, const Column& key,
                                 const std::string& one, const std::string& other) {
  const std::string name = key.names.empty() ? key.label() : key.names.front();
  refuse(where,
         "this table holds several series, {}, such as {} and {} in column {}; pick one with "
         "'where' (--where {}), {}",
         how, quote(one), quote(other), key.label(), quote(name + "=" + one), or_ignore);
}

}  // namespace

void refuse_interleaved(Layout& layout, std::span<const Record> rows, const std::string& file) {
  if (layout.stamps.empty() || rows.size() < 4) return;
  std::vector<std::string> stamps;
  std::vector<std::vector<std::string>> cells(layout.columns.size());
  for (const Record& row : rows) {
    layout.parse(row.text);
    layout.stamp(stamps.emplace_back());
    for (const Column& column : layout.columns) {
      if (could_be_key(layout, column)) cells[column.place].emplace_back(layout.cell(column.place));
    }
  }
  for (const Column& column : layout.columns) {
    const std::vector<std::string>& keys = cells[column.place];
    std::size_t signs = 0;
    for (std::size_t i = 1; i < keys.size(); ++i) {
      const auto earlier = std::span(keys).first(i);
      const bool recurs = names_series(column) && std::ranges::contains(earlier, keys[i]);
      signs += keys[i] != keys[i - 1] && (stamps[i] == stamps[i - 1] || recurs) ? 1 : 0;
    }
    if (3 * signs < rows.size()) continue;
    refuse_several({file, rows.front().line}, "row by row", column, keys.front(),
                   std::ranges::adjacent_find(keys, std::not_equal_to{})[1]);
  }
}

void refuse_stacked(Layout& layout, const Record& first, const Record& previous, const Record& row,
                    bool far_back, const std::string& file) {
  for (const Column& column : layout.columns) {
    if (!could_be_key(layout, column)) continue;
    const std::string before = cell_of(layout, previous, column.place);
    const std::string after = cell_of(layout, row, column.place);
    if (before != after && before == cell_of(layout, first, column.place) &&
        (far_back || names_series(column) || column.place == 0))
      refuse_several({file, row.line}, "one after another", column, before, after);
  }
  if (far_back) {
    refuse({file, row.line},
           "the time goes back here, from {} to {}, so the table is unsorted or holds several "
           "series; sort it, "
           "pick one with 'where' (--where COLUMN=VALUE), {}",
           quote(cell_of(layout, previous, layout.stamps.front())),
           quote(cell_of(layout, row, layout.stamps.front())), or_ignore);
  }
  layout.parse(row.text);
}

}  // namespace foreflow::table
