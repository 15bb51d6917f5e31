#include "framework/io/table/reader.hpp"

#include <algorithm>

#include "framework/base/hash.hpp"
#include "framework/io/table/several_series.hpp"

namespace foreflow::table {

using Line = Layout::Line;

namespace {

/// Whether `some` of the stamps are clearly more regular than `all` are.
bool keep_better_time(std::span<const std::string> some, std::span<const std::string> all,
                      YearPart after_year) {
  if (some.size() < 10 || some.size() == all.size()) return false;
  const auto theirs = Grid::of(some, after_year);
  const auto whole = Grid::of(all, after_year);
  return theirs && whole && theirs->even && theirs->single > whole->single + 0.05 &&
         (theirs->step > 0.99 * whole->step);
}

}  // namespace

Reader::Reader(io::ByteSource bytes, Options options, RemarkHandler on_remark)
    : records_(std::move(bytes)),
      options_(std::move(options)),
      on_remark_(std::move(on_remark)),
      layout_(records_, options_) {
  survey(look_ahead());
  if (options_.follow_time && moment().runs_backwards()) reverse();
}

/// Returns the first rows. From a pipe, it takes only what has come.
std::vector<Record> Reader::look_ahead() {
  constexpr std::size_t most_records = 2000;
  std::vector<Record> rows;
  for (std::size_t i = 0; rows.size() < Timeline::sample_size && i < most_records;) {
    if (i == ahead_.size()) {
      if (!records_.next(record_, false)) break;
      const bool above = record_.line < layout_.first_line;
      if (above && on_remark_ && trimmed(record_.text).starts_with('#'))
        on_remark_(trimmed(record_.text), {file(), record_.line});
      if (above) continue;
      if (layout_.parse(record_.text) == Line::unwanted) {
        unwanted_.add(record_.line, layout_.cell(layout_.conditions.front().first));
        continue;
      }
      ahead_.push_back(record_);
    }
    if (layout_.parse(ahead_[i].text) == Line::row) rows.push_back(ahead_[i]);
    ++i;
  }
  return rows;
}

void Reader::survey(std::span<const Record> rows) {
  if (options_.follow_time) refuse_interleaved(layout_, rows, file());
  const LastRows earlier = LastRows::from_text(options_.follow_time ? options_.bookmark : "");
  last_rows_ = earlier;
  overlap_ = count_overlap(rows, earlier);
  rows = rows.subspan(overlap_);
  std::vector<std::string> stamps;
  std::vector<std::string> valued;
  std::vector<std::vector<std::string>> cells(width());
  for (const Record& row : rows) {
    layout_.parse(row.text);
    if (!layout_.stamps.empty()) layout_.stamp(stamps.emplace_back());
    if (!stamps.empty() && layout_.has_value()) valued.push_back(stamps.back());
    for (std::size_t c = 0; c < width(); ++c)
      cells[c].emplace_back(layout_.cell(layout_.chosen[c]));
  }
  const YearPart after_year = year_part(layout_.columns, layout_.stamps);
  only_values_ = options_.follow_time && keep_better_time(valued, stamps, after_year);
  if (only_values_) stamps = valued;
  timeline_ = Timeline(stamps, after_year, earlier);
  first_stamp_ = stamps.empty() ? "" : stamps.front();
  values_.clear();
  for (std::size_t c = 0; c < width(); ++c)
    values_.emplace_back(layout_.columns[layout_.chosen[c]], file(), layout_.dialect,
                         options_.missing, cells[c]);
}

std::size_t Reader::count_overlap(std::span<const Record> rows, const LastRows& earlier) {
  const std::vector<std::string> stamps(earlier.stamps.begin(), earlier.stamps.end());
  const auto grid = Grid::of(stamps, year_part(layout_.columns, layout_.stamps));
  if (!grid || grid->kind != Instant::Kind::date || grid->coarse) return 0;
  std::vector<std::string> texts;
  for (const Record& row : rows) texts.emplace_back(trimmed(row.text));
  return earlier.overlap(texts);
}

void Reader::reverse() {
  for (std::size_t bytes = 0; !records_.ended();) {
    if (!records_.next(record_, true)) continue;
    bytes += sizeof record_ + record_.text.size();
    if (bytes > limits::memory_bytes)
      refuse(
          {file()},
          "the newest row comes first, and the table is over the limit of {} MiB for that; sort it",
          limits::memory_bytes >> 20);
    ahead_.push_back(record_);
  }
  std::ranges::reverse(ahead_);
  reversed_ = !reversed_;
  survey(look_ahead());
}

void Reader::ignore_time() {
  options_.follow_time = false;
  reversed_ ? reverse() : survey(look_ahead());
}

bool Reader::fetch(bool wait) {
  while (ahead_.empty()) {
    if (!records_.next(record_, wait)) return false;
    if (record_.line >= layout_.first_line) return true;
  }
  record_ = std::move(ahead_.front());
  ahead_.pop_front();
  return true;
}

std::optional<std::size_t> Reader::read(std::span<double> samples, Labels* labels) {
  if (refusal_) std::rethrow_exception(refusal_);
  std::size_t count = 0;
  try {
    for (const std::size_t wanted = samples.size() / width(); count < wanted;) {
      if (frame_.empty()) {
        if (!fetch(count == 0)) break;
        if (!accept()) continue;
      }
      deliver(&samples[count * width()], early_ > 0 ? nullptr : labels);
      early_ > 0 ? --early_ : ++count;
    }
  } catch (const Error&) {
    if (count == 0) throw;
    frame_.clear();
    refusal_ = std::current_exception();  // The rows before a bad one are still good.
  }
  if (count > 0) return count;
  if (!records_.ended()) return std::nullopt;
  if (early_ > 0) refuse_early_end();
  if (unwanted_.count > 0 && first_row_.line == 0) {
    refuse({file()}, "no row has {}; the first has {}", list_of(options_.conditions),
           unwanted_.example);
  }
  return 0;
}

bool Reader::accept() {
  Line line = layout_.parse(record_.text);
  if (line == Line::row && is_undated_sum()) line = Line::total;
  // Where rows have times, those tell whether one is absent.
  const std::size_t gap = layout_.times.empty() ? 1 : 0;
  switch (line) {
    case Line::row:
      if (!layout_.stamps.empty() && !follow_time()) break;
      if (first_row_.line == 0) first_row_ = record_;
      for (std::size_t c = 0; c < width(); ++c)
        frame_.push_back(values_[c](layout_.cell(layout_.chosen[c]), record_.line));
      return true;
    case Line::blank:
      gaps_ += layout_.blank_lines_are_gaps ? 1 : 0;
      break;
    case Line::empty_row:
      gaps_ += gap;
      break;
    case Line::commented_row:
      commented_.add(record_.line, trimmed(record_.text));
      [[fallthrough]];
    case Line::comment:
      if (on_remark_) on_remark_(trimmed(record_.text), {file(), record_.line});
      break;
    case Line::unwanted:
      unwanted_.add(record_.line, layout_.cell(layout_.conditions.front().first));
      break;
    case Line::total:
    case Line::ragged:
      if (!options_.skip_odd_rows && (line == Line::ragged || !is_piped())) refuse_odd_row(line);
      [[fallthrough]];
    case Line::text:
      skipped_.add(record_.line, trimmed(record_.text));
      gaps_ += gap;
  }
  return false;
}

/// A spreadsheet's sum is the last row, and the first to have no date.
bool Reader::is_undated_sum() {
  if (layout_.stamps.empty() || !layout_.cell(layout_.stamps.front()).empty() || is_piped() ||
      !layout_.has_value() || std::exchange(met_undated_row_, true)) {
    return false;
  }
  for (Record later; ahead_.size() < 10 && records_.next(later, true);) ahead_.push_back(later);
  return std::ranges::all_of(ahead_,
                             [](const Record& later) {
                               return later.text.find_first_of("0123456789") == std::string::npos;
                             }) &&
         first_row_.line != 0;
}

bool Reader::follow_time() {
  layout_.stamp(stamp_);
  if (overlap_ > 0) {
    --overlap_;
    overlapping_.add(record_.line, stamp_);
    return false;
  }
  last_rows_.hashes.push_back(hash_of(trimmed(record_.text)));
  if (only_values_ && !layout_.has_value()) {
    valueless_.add(record_.line, stamp_);
    return false;
  }
  const Timeline::Step step =
      timeline_.advance(stamp_, record_.line, [this] { return next_stamp(); });
  if (!options_.follow_time) return true;
  gaps_ += step.absent;
  // A stream's clock may be set back, and that must not end it.
  if (step.back && layout_.has_value())
    refuse_stacked(layout_, first_row_, previous_row_, record_, step.far_back && !is_piped(),
                   file());
  previous_row_ = record_;
  return !step.surplus;
}

std::string Reader::next_stamp() {
  constexpr std::size_t most_records = 20;
  std::string stamp;
  for (std::size_t i = 0; i < most_records && stamp.empty(); ++i) {
    if (Record later; i == ahead_.size()) {
      if (!records_.next(later, false)) break;
      ahead_.push_back(std::move(later));
    }
    if (layout_.parse(ahead_[i].text) == Line::row && layout_.has_value()) layout_.stamp(stamp);
  }
  layout_.parse(record_.text);
  return stamp;
}

void Reader::refuse_odd_row(Line line) const {
  constexpr std::string_view or_skip = "or set 'odd_rows' to skip (--odd-rows skip)";
  const Location place{file(), record_.line};
  if (line == Line::total)
    refuse(place, "the row that starts with {} is not data; remove it, {}",
           quote(layout_.cell(0).empty() ? record_.text : layout_.cell(0)), or_skip);
  refuse(place, "this row has {} cells where the table has {} columns; {}, {}",
         layout_.cell_count(), layout_.columns.size(),
         layout_.cell_count() < layout_.columns.size()
             ? "write NA for a missing value"
             : "look for a decimal comma or a stray separator",
         or_skip);
}

void Reader::deliver(double* frame, Labels* labels) {
  if (gaps_ > 0) {
    if (layout_.blank_lines_are_gaps) blank_lines_.add(record_.line - static_cast<int>(gaps_), "");
    --gaps_;
    std::fill_n(frame, width(), missing);
    if (labels) labels->push({.absent = true});
    return;
  }
  std::ranges::copy(frame_, frame);
  frame_.clear();
  if (!labels) return;
  labels->push({.cells = labels->wants(Labels::Want::cells) ? layout_.time_cells() : "",
                .moment = labels->wants(Labels::Want::moment)
                              ? std::make_shared<Moment>(timeline_.moment())
                              : nullptr});
}

std::string Reader::bookmark() const {
  if (first_row_.line == 0) return options_.bookmark;
  LastRows rows = timeline_.last_rows();
  rows.hashes = last_rows_.hashes;
  return options_.follow_time ? rows.text() : "";
}

Cadence Reader::cadence() const {
  return options_.follow_time ? moment().cadence() : Cadence{};
}

std::optional<std::size_t> Reader::expected_frames() const {
  const auto size = records_.bytes().size();
  if (!size || layout_.bytes_a_line == 0) return std::nullopt;
  return static_cast<std::size_t>(static_cast<double>(*size) / layout_.bytes_a_line);
}

std::vector<std::string> Reader::warnings() const {
  std::vector<std::string> warnings;
  if (reversed_)
    warnings.push_back(file() + ": the newest row comes first, so the table was read from its end");
  if (!alignment_.empty()) warnings.push_back(alignment_);
  blank_lines_.report(warnings, file(),
                      "blank lines in the one column were read as missing values; remove them if "
                      "they are only spacing");
  skipped_.report(warnings, file(), "{} is not a row of the table, and gave no value");
  commented_.report(warnings, file(), "{} looks like a row, but was left out as a comment");
  overlapping_.report(warnings, file(),
                      "the row at {} is in the saved state already, and was left out");
  valueless_.report(
      warnings, file(),
      "the row at {} has no value and does not keep the pace of those that have, and was left out");
  for (const Values& values : values_) values.report(warnings);
  if (options_.follow_time) timeline_.report(warnings, file());
  return warnings;
}

}  // namespace foreflow::table
