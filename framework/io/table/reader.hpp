#pragma once

#include "framework/io/table/labels.hpp"
#include "framework/io/table/layout.hpp"
#include "framework/io/table/values.hpp"

namespace foreflow::table {

/// Frames from a table as people save it. docs/tables.md gives the rules.
class Reader {
 public:
  using RemarkHandler = std::function<void(std::string_view text, const Location& where)>;

  /// `on_remark` is shown each `#` comment once, those above the first row before this returns.
  Reader(io::ByteSource bytes, Options options, RemarkHandler on_remark = nullptr);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() = default;

  /// Before the first frame: from now on the rows are taken as they stand.
  void ignore_time();
  /// Likewise: as `Timeline::keep_grid`.
  void keep_grid(const Moment& end) { timeline_.keep_grid(end); }
  /// Likewise, if both have dates: the first frame is to be that of the first row of `other`.
  /// Refuses another pace.
  void align_with(const Reader& other);
  /// Likewise, but it only warns if their times differ.
  void compare_with(const Reader& other);
  /// As `Source::read`. Each frame's entry goes to `labels`, unless that is null.
  std::optional<std::size_t> read(std::span<double> samples, Labels* labels);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] std::size_t width() const { return layout_.chosen.size(); }
  [[nodiscard]] const Moment& moment() const { return timeline_.moment(); }
  [[nodiscard]] std::string bookmark() const;
  [[nodiscard]] Cadence cadence() const;
  [[nodiscard]] bool is_piped() const { return !records_.bytes().size(); }
  [[nodiscard]] std::optional<std::size_t> expected_frames() const;
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  std::vector<Record> look_ahead();
  void survey(std::span<const Record> rows);
  /// Only dates that tell the rows apart can show that.
  std::size_t count_overlap(std::span<const Record> rows, const LastRows& earlier);
  void reverse();
  /// Into `record_`.
  bool fetch(bool wait);
  /// Returns whether `record_` is a row, and if so makes `frame_` of it.
  bool accept();
  bool is_undated_sum();
  /// Returns whether the row has a frame.
  bool follow_time();
  /// That of the next row with a value, if it has come.
  std::string next_stamp();
  /// Of the first row, if the rows have evenly spaced dates.
  [[nodiscard]] std::optional<Instant> start() const;
  [[noreturn]] void refuse_early_end() const;
  [[noreturn]] void refuse_odd_row(Layout::Line line) const;
  /// The next gap, or else `frame_`.
  void deliver(double* frame, Labels* labels);
  [[nodiscard]] const std::string& file() const { return records_.bytes().name(); }

  Records records_;
  Options options_;
  RemarkHandler on_remark_;
  Layout layout_;
  Timeline timeline_;
  std::vector<Values> values_;
  std::deque<Record> ahead_;  ///< read, and yet to be fetched
  bool reversed_ = false;
  bool met_undated_row_ = false;
  bool only_values_ =
      false;  ///< Rows with no value are of other sensors or events, with times of their own.

  LastRows last_rows_;       ///< for its hashes
  std::size_t overlap_ = 0;  ///< rows to come that the earlier table had too

  Record record_;
  Record first_row_;
  Record previous_row_;
  std::string stamp_;
  std::vector<double> frame_;  ///< empty once delivered
  std::size_t gaps_ = 0;       ///< which are frames only if a row follows
  std::size_t early_ =
      0;  ///< frames to drop, which come before the table that this one is aligned with
  std::string first_stamp_;
  std::string alignment_;  ///< a warning
  std::exception_ptr refusal_;

  Tally blank_lines_;
  Tally skipped_;
  Tally commented_;
  Tally unwanted_;
  Tally valueless_;
  Tally overlapping_;
};

}  // namespace foreflow::table
