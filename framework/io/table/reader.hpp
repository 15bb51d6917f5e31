#pragma once

#include <functional>

#include "framework/io/table/labels.hpp"
#include "framework/io/table/outline.hpp"

namespace foreflow::table {

/// Frames from a table as people save it. docs/files.md gives the rules.
class Reader {
 public:
  using RemarkHandler = std::function<void(std::string_view text, const Location& where)>;

  /// `on_remark` is shown each `#` comment once, those above the first row before this returns.
  /// `columns` are names or numbers from 1; `where` is the place that names them.
  Reader(io::ByteSource bytes, Dialect dialect, const std::vector<std::string>& columns,
         const Location& where, RemarkHandler on_remark = nullptr);

  /// As `Source::read`. Each frame's time cells go to `labels`, unless that is null.
  std::optional<std::size_t> read(std::span<double> samples, Labels* labels);

  [[nodiscard]] std::size_t width() const { return chosen_.size(); }
  [[nodiscard]] bool is_piped() const { return !records_.bytes().size(); }
  [[nodiscard]] std::optional<std::size_t> expected_frames() const { return expected_frames_; }
  [[nodiscard]] std::string time_header() const;
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  std::vector<Record> take_sample();
  /// Returns whether the record is a row, and if so leaves its cells in `row_`.
  bool accept(const Record& record);
  void check_shape() const;
  /// The next gap, or else `row_`.
  void deliver(double* frame, Labels* labels);
  double value_at(std::size_t column);
  void settle_decimal(std::string_view number);
  [[nodiscard]] std::string time_cells() const;
  [[nodiscard]] std::string_view cell(std::size_t column) const {
    return column < row_.size() ? row_[column] : "";
  }
  [[nodiscard]] Location place() const { return {records_.bytes().name(), line_}; }

  Records records_;
  RemarkHandler on_remark_;
  Dialect dialect_;
  Splitter split_{','};
  std::vector<Column> columns_;
  std::vector<std::size_t> chosen_;
  std::vector<std::size_t> times_;
  bool blank_lines_are_gaps_ = false;
  bool read_a_point_ = false;
  std::optional<std::size_t> expected_frames_;

  std::span<const std::string_view> row_;  ///< empty once delivered
  int line_ = 0;
  std::exception_ptr refusal_;
  std::size_t gaps_ = 0;  ///< empty rows, which are frames only if a full one follows
  std::size_t blank_lines_used_ = 0;
};

}  // namespace foreflow::table
