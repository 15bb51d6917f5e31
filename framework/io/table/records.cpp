#include "framework/io/table/records.hpp"

#include <algorithm>
#include <thread>

#include "framework/base/limits.hpp"

namespace foreflow::table {

Records::Records(io::ByteSource bytes) : bytes_(std::move(bytes)) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  bytes_.require(1);
  if (bytes_.buffered().starts_with(byte_order_mark.front())) {
    bytes_.require(byte_order_mark.size());
  }
  if (bytes_.buffered().starts_with(byte_order_mark)) bytes_.consume(byte_order_mark.size());
  const std::string_view start = bytes_.buffered();
  if (start.find('\0') != std::string_view::npos) {
    refuse({bytes_.name()},
           "this is UTF-16 or binary, not a table in UTF-8; save it as \"CSV UTF-8\"");
  }
  if (start.find('\n') == std::string_view::npos && start.find('\r') < start.size() - 1)
    line_end_ = '\r';
}

std::size_t Records::end_of_record(std::string_view text) const {
  std::size_t end = text.find(line_end_);
  for (std::size_t at = 0; (at = text.substr(0, end).find('"', at)) != std::string_view::npos;
       ++at) {
    // A quote in the middle of a cell, as in 5", opens nothing.
    if (at > 0 && std::string_view(",;\t| \"").find(text[at - 1]) == std::string_view::npos)
      continue;
    at = text.find('"', at + 1);
    if (at == std::string_view::npos) {
      if (bytes_.ended()) {
        refuse({bytes_.name(), line_}, "a quote on this line is unclosed; close it");
      }
      return std::string_view::npos;
    }
    if (at > end) end = text.find(line_end_, at);
  }
  return end;
}

std::optional<Record> Records::next(bool wait) {
  if (replay_ < peeked_.size()) {
    const auto& [text, line] = peeked_[replay_++];
    return Record{text, line};
  }
  std::size_t end = std::string_view::npos;
  while (true) {
    end = end_of_record(bytes_.buffered());
    if (std::min(end, bytes_.buffered().size()) > limits::line_bytes) {
      refuse({bytes_.name(), line_},
             "this line is longer than the limit of {} MiB, or has an "
             "unclosed quote; put one frame on each line",
             limits::line_bytes >> 20);
    }
    if (end != std::string_view::npos || bytes_.ended()) break;
    if (!wait && !bytes_.size()) return std::nullopt;
    if (!bytes_.fill() && !bytes_.ended()) return std::nullopt;
  }
  const std::string_view rest = bytes_.buffered();
  if (rest.empty()) return std::nullopt;
  if (end == std::string_view::npos && !bytes_.size() && !std::exchange(hesitated_, true)) {
    // Ctrl-C also ends a pipe's writer, perhaps in mid-row. This lets the run see the signal first.
    std::this_thread::sleep_for(std::chrono::milliseconds(patience_ms));
    return std::nullopt;
  }
  const Record record{rest.substr(0, end), line_};
  bytes_.consume(std::min(record.text.size() + 1, rest.size()));
  const bool quoted = record.text.find('"') != std::string_view::npos;
  const auto lines = 1 + (quoted ? std::ranges::count(record.text, line_end_) : 0);
  if (line_ < std::numeric_limits<int>::max() - lines) line_ += static_cast<int>(lines);
  return record;
}

std::optional<Record> Records::peek(bool wait) {
  const auto record = next(wait);
  if (!record) return std::nullopt;
  peeked_.emplace_back(record->text, record->line);
  replay_ = peeked_.size();
  return Record{peeked_.back().first, record->line};
}

}  // namespace foreflow::table
