#pragma once

#include <functional>

#include "framework/io/byte_source.hpp"

namespace foreflow::table {

/// A line of a table, or several where a quoted cell spans them.
struct Record {
  std::string text;
  int line = 0;
};

/// Cuts text into records, whatever its line ends. It can go through the first ones twice.
class Records {
 public:
  using RowTest = std::function<bool(std::string_view line)>;

  /// Refuses what is not text.
  explicit Records(io::ByteSource bytes);

  /// Returns false at the end, or if no whole record has arrived: without `wait`, by now; with it,
  /// within the usual patience.
  bool next(Record& record, bool wait);
  /// Goes back to the first line, once. From now on, a quote that would swallow a row is no quote.
  void rewind(RowTest is_row);

  [[nodiscard]] bool ended() const { return bytes_.ended() && rest().empty(); }
  [[nodiscard]] const io::ByteSource& bytes() const { return bytes_; }

 private:
  [[nodiscard]] std::string_view rest() const { return bytes_.buffered().substr(held_); }
  [[nodiscard]] std::size_t end_of_record(std::string_view text) const;
  [[nodiscard]] bool holds_a_row(std::string_view quoted) const;

  io::ByteSource bytes_;
  char line_end_ = '\n';
  int line_ = 1;
  bool hesitated_ = false;
  std::size_t held_ = 0;  ///< bytes that have been read, and are kept for `rewind`
  RowTest is_row_;
};

}  // namespace foreflow::table
