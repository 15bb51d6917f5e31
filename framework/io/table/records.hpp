#pragma once

#include <deque>

#include "framework/io/byte_source.hpp"

namespace foreflow::table {

/// A line of a table, or several where a quoted cell spans them.
struct Record {
  std::string_view text;
  int line = 0;
};

/// Cuts text into records, whatever its line ends.
class Records {
 public:
  explicit Records(io::ByteSource bytes);

  /// Valid until the next call. Nothing at the end, or if no whole record has arrived: without
  /// `wait`, by now; with it, within the usual patience.
  std::optional<Record> next(bool wait);
  /// Like `next`, but the record stays valid, and after `rewind` it comes again.
  std::optional<Record> peek(bool wait);
  /// Makes `next` start with the record that `peek` returned after `skipped` others.
  void rewind(std::size_t skipped) { replay_ = skipped; }

  [[nodiscard]] bool ended() const {
    return replay_ == peeked_.size() && bytes_.ended() && bytes_.buffered().empty();
  }
  [[nodiscard]] const io::ByteSource& bytes() const { return bytes_; }

 private:
  [[nodiscard]] std::size_t end_of_record(std::string_view text) const;

  io::ByteSource bytes_;
  char line_end_ = '\n';
  int line_ = 1;
  bool hesitated_ = false;
  std::deque<std::pair<std::string, int>> peeked_;
  std::size_t replay_ = 0;
};

}  // namespace foreflow::table
