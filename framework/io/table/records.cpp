#include "framework/io/table/records.hpp"

#include <algorithm>
#include <array>
#include <thread>

#include "framework/base/limits.hpp"
#include "framework/io/table/cells.hpp"

namespace foreflow::table {
namespace {

constexpr std::string_view beside_a_quote = ",;\t| \"\r\n";

void require_text(std::string_view start, const std::string& name) {
  static constexpr auto formats = std::to_array<std::pair<std::string_view, const char*>>({
      {"\x93NUMPY", "a NumPy .npy file; save it with numpy.savetxt, or use foreflow from Python"},
      {"MATLAB 5", "a MATLAB .mat file; save it as CSV with writematrix"},
      {"MATLAB 7", "a MATLAB .mat file; save it as CSV with writematrix"},
      {"PK\x03\x04", "a zip file, such as .xlsx or .npz; save the table as \"CSV UTF-8\""},
      {"\x1f\x8b", "compressed with gzip; pipe it through zcat, and name - as the input"},
      {"PAR1\x15", "a Parquet file; save it as CSV"},
  });
  for (const auto& [signature, advice] : formats) {
    if (start.starts_with(signature)) refuse({name}, "this is {}", advice);
  }
  // NULs after some lines of text are only damage.
  const std::string_view text = start.substr(0, start.find('\0'));
  const auto is_control = [](unsigned char c) { return c < ' ' && std::isspace(c) == 0; };
  if (text.size() < start.size() &&
      (std::ranges::count(text, '\n') < 2 || std::ranges::any_of(text, is_control)))
    refuse({name}, "this is UTF-16 or binary, not a table in UTF-8; save it as \"CSV UTF-8\"");
}

}  // namespace

Records::Records(io::ByteSource bytes) : bytes_(std::move(bytes)) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  bytes_.require(1);
  if (bytes_.buffered().starts_with(byte_order_mark.front())) {
    bytes_.require(byte_order_mark.size());
  }
  if (bytes_.buffered().starts_with(byte_order_mark)) bytes_.consume(byte_order_mark.size());
  const std::string_view start = bytes_.buffered();
  require_text(start, bytes_.name());
  if (!start.contains('\n') && start.find('\r') < start.size() - 1) line_end_ = '\r';
}

void Records::rewind(RowTest is_row) {
  is_row_ = std::move(is_row);
  held_ = 0;
  line_ = 1;
}

/// Of its lines, the first and the last are not whole.
bool Records::holds_a_row(std::string_view quoted) const {
  for (std::size_t from = quoted.find(line_end_), to = 0; is_row_ && from != npos; from = to) {
    to = quoted.find(line_end_, from + 1);
    if (to != npos && is_row_(quoted.substr(from + 1, to - from - 1))) return true;
  }
  return false;
}

std::size_t Records::end_of_record(std::string_view text) const {
  std::size_t end = text.find(line_end_);
  for (std::size_t at = 0; (at = text.substr(0, end).find('"', at)) != npos; ++at) {
    // A quote in the middle of a cell, as in 5", opens nothing.
    if (at > 0 && !beside_a_quote.contains(text[at - 1])) continue;
    const std::size_t open = std::exchange(at, text.find('"', at + 1));
    if (at < end) continue;
    if (holds_a_row(text.substr(open, at - open))) return end;
    if (at == npos) return bytes_.ended() ? end : npos;
    if (at + 1 < text.size() && !beside_a_quote.contains(text[at + 1])) return end;
    end = text.find(line_end_, at);
  }
  return end;
}

bool Records::next(Record& record, bool wait) {
  std::size_t end = npos;
  while (true) {
    end = end_of_record(rest());
    if (std::min(end, rest().size()) > limits::line_bytes) {
      refuse({bytes_.name(), line_},
             "this line is longer than the limit of {} MiB, or has an "
             "unclosed quote; put one frame on each line",
             limits::line_bytes >> 20);
    }
    if (end != npos || bytes_.ended()) break;
    if (!wait && !bytes_.size()) return false;
    if (!bytes_.fill() && !bytes_.ended()) return false;
  }
  const std::string_view text = rest();
  if (text.empty()) return false;
  if (end == npos && !bytes_.size() && !std::exchange(hesitated_, true)) {
    // Ctrl-C also ends a pipe's writer, perhaps in mid-row. This lets the run see the signal first.
    std::this_thread::sleep_for(std::chrono::milliseconds(patience_ms));
    return false;
  }
  const std::string_view found = text.substr(0, end);
  record.text = found;
  record.line = line_;
  const auto lines = 1 + (found.contains('"') ? std::ranges::count(found, line_end_) : 0);
  if (line_ < std::numeric_limits<int>::max() - lines) line_ += static_cast<int>(lines);
  const std::size_t size = std::min(found.size() + 1, text.size());
  is_row_ ? bytes_.consume(size) : void(held_ += size);
  return true;
}

}  // namespace foreflow::table
