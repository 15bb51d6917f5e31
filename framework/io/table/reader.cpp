#include "framework/io/table/reader.hpp"

#include <algorithm>
#include <ranges>

#include "framework/base/text.hpp"
#include "framework/node/port.hpp"

namespace foreflow::table {

Reader::Reader(io::ByteSource bytes, Dialect dialect, const std::vector<std::string>& columns,
               const Location& where, RemarkHandler on_remark)
    : records_(std::move(bytes)), on_remark_(std::move(on_remark)) {
  const std::string& name = records_.bytes().name();
  const std::vector<Record> sample = take_sample();
  dialect_ = guess_dialect(sample, dialect, name);
  split_ = Splitter(dialect_.separator);
  const Outline outline(sample, dialect_.separator);
  columns_ = outline.columns;
  chosen_ = outline.choose(columns, name, where);
  for (std::size_t c = 0; c < columns_.size(); ++c) {
    const bool chosen = std::ranges::find(chosen_, c) != chosen_.end();
    if (columns_[c].kind == Column::Kind::time && !chosen) times_.push_back(c);
  }
  blank_lines_are_gaps_ = columns_.size() == 1 && !outline.double_spaced;
  records_.rewind(outline.first_row);
  for (const Record& record : sample | std::views::take(on_remark_ ? outline.first_row : 0)) {
    if (trimmed(record.text).starts_with('#'))
      on_remark_(trimmed(record.text), {name, record.line});
  }

  if (const auto size = records_.bytes().size(); size && !sample.empty()) {
    std::size_t sample_bytes = 0;
    for (const Record& record : sample) sample_bytes += record.text.size() + 1;
    expected_frames_ = *size * sample.size() / sample_bytes;
  }
}

/// Enough records to judge by. From a pipe, those that have come when the first row has.
std::vector<Record> Reader::take_sample() {
  constexpr std::size_t enough_rows = 100;
  constexpr std::size_t most_records = 2000;
  constexpr std::size_t most_bytes = 1 << 18;
  std::vector<Record> sample;
  std::size_t rows = 0;
  std::size_t bytes = 0;
  // At least twice as many rows as lines of preamble, so that the lower half is all rows.
  while (sample.size() < most_records && (rows < enough_rows || 3 * rows < 2 * sample.size()) &&
         (bytes < most_bytes || sample.size() < 2) && !records_.ended()) {
    const auto record = records_.peek(rows == 0);
    if (!record && rows > 0) break;
    if (!record) continue;
    sample.push_back(*record);
    bytes += record->text.size();
    const std::string_view text = trimmed(record->text);
    const std::size_t last_cell = text.find_last_of(",;\t| ", text.find_last_not_of(",;|\""));
    if (!is_remark(text) && is_numeric(Splitter(',')(text.substr(last_cell + 1)).front())) ++rows;
    if (is_piped() && rows == 0 && sample.size() > 2 && text.find_first_of("0123456789") == 0) {
      ++rows;
    }
  }
  return sample;
}

std::optional<std::size_t> Reader::read(std::span<double> samples, Labels* labels) {
  if (refusal_) std::rethrow_exception(refusal_);
  std::size_t count = 0;
  try {
    for (const std::size_t wanted = samples.size() / width(); count < wanted;) {
      if (row_.empty()) {
        const auto record = records_.next(count == 0);
        if (!record) return count > 0 || records_.ended() ? std::optional(count) : std::nullopt;
        if (!accept(*record)) continue;
      }
      deliver(&samples[count * width()], labels);
      ++count;
    }
  } catch (const Error&) {
    if (count == 0) throw;
    refusal_ = std::current_exception();  // The rows before a bad one are still good.
  }
  return count;
}

void Reader::deliver(double* frame, Labels* labels) {
  if (gaps_ > 0) {
    --gaps_;
    blank_lines_used_ += blank_lines_are_gaps_ ? 1 : 0;
    std::fill_n(frame, width(), missing);
    return;
  }
  for (const std::size_t column : chosen_) *frame++ = value_at(column);
  if (labels) labels->push(time_cells());
  row_ = {};
}

std::string Reader::time_cells() const {
  std::string cells;
  for (const std::size_t column : times_) cells += text_cell(cell(column)) + ',';
  return cells;
}

bool Reader::accept(const Record& record) {
  line_ = record.line;
  const std::string_view text = trimmed(record.text);
  const bool tabs_only =
      text.empty() && dialect_.separator == '\t' && record.text.starts_with('\t');
  if (is_remark(text) && !tabs_only) {
    gaps_ += text.empty() && blank_lines_are_gaps_ ? 1 : 0;
    if (on_remark_ && !text.empty()) on_remark_(text, place());
    return false;
  }
  std::span<const std::string_view> cells = split_(record.text);
  if (std::ranges::all_of(cells, &std::string_view::empty) && text != "\"\"") {
    gaps_ += times_.empty() ? 1 : 0;
    return false;
  }
  while (cells.size() > 1 && cells.back().empty()) cells = cells.first(cells.size() - 1);
  row_ = cells;
  check_shape();
  return true;
}

void Reader::check_shape() const {
  const bool too_few = dialect_.separator == ' ' && row_.size() < columns_.size();
  if (row_.size() > columns_.size() || too_few) {
    refuse(
        place(), "this row has {} cells where the table has {} columns; {}", row_.size(),
        columns_.size(),
        too_few ? "write NA for a missing value" : "look for a decimal comma or a stray separator");
  }
  const auto unfit = [&](std::size_t column) {
    const std::string_view text = cell(column);
    return columns_[column].has_digits &&
           text.find_first_of("0123456789") == std::string_view::npos && !is_missing_mark(text);
  };
  const bool footnote = row_.size() == 1 && columns_.size() > 1 && !is_numeric(row_[0]) &&
                        !is_date(row_[0]) && !is_missing_mark(row_[0]);
  if (footnote || std::ranges::any_of(times_, unfit)) {
    refuse(place(), "the row that starts with {} is not data; remove it, or start it with #",
           quote(row_[0]));
  }
}

double Reader::value_at(std::size_t column) {
  const std::string_view text = cell(column);
  const auto number = number_in(text, dialect_.decimal);
  if (number && dialect_.decimal == Decimal::unknown) settle_decimal(text);
  if (number && std::abs(*number) <= limits::magnitude) return *number;
  if (is_missing_mark(text)) return missing;
  if (number) {
    refuse(place(), "{} is beyond the limit of {}; write NA if it is missing", quote(text),
           limits::magnitude);
  }
  if (dialect_.decimal == Decimal::unknown && is_numeric(text)) {
    refuse_ambiguous_number(text, place());
  }
  refuse(place(), "{} in column {} is not a number{}; correct it, or write NA if it is missing",
         quote(text), column + 1,
         is_numeric(text) ? " with the decimal mark that the other rows have" : "");
}

/// Where the first rows showed no decimal mark, the first cell that does sets it for the rest.
void Reader::settle_decimal(std::string_view number) {
  if (number.find(',') == std::string_view::npos) {
    read_a_point_ = read_a_point_ || number.find('.') != std::string_view::npos;
    return;
  }
  dialect_.decimal = decimal_shown_by(number);
  if (dialect_.decimal != Decimal::comma || !read_a_point_) return;
  refuse(place(),
         "{} has a decimal comma, but a point in an earlier row was read as the decimal mark; say "
         "which it is with decimal 'comma' or decimal 'point' (--decimal)",
         quote(number));
}

std::string Reader::time_header() const {
  std::string header;
  for (const std::size_t c : times_) {
    header += text_cell(columns_[c].name.empty() ? "time" : columns_[c].name) + ',';
  }
  return header;
}

std::vector<std::string> Reader::warnings() const {
  if (blank_lines_used_ == 0) return {};
  return {
      fmt::format("{} blank lines in the one column of '{}' were read as missing values; remove "
                  "them if they are only spacing",
                  blank_lines_used_, records_.bytes().name())};
}

}  // namespace foreflow::table
