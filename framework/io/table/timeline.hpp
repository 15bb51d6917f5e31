#pragma once

#include "framework/io/table/kept_grid.hpp"
#include "framework/io/table/last_rows.hpp"
#include "framework/io/table/tally.hpp"

namespace foreflow::table {

/// Where a table stands in time, and how it goes on.
struct Moment {
  /// The stamps of the next `count` rows; they are empty if the times are not understood.
  [[nodiscard]] std::vector<std::string> stamps_ahead(std::size_t count) const;

  [[nodiscard]] Cadence cadence() const { return grid ? grid->cadence() : Cadence{}; }
  [[nodiscard]] bool runs_backwards() const { return grid && grid->descending; }

  std::optional<Grid> grid{};
  std::optional<Instant> instant{};  ///< of the last row that had one
  std::optional<Instant> repaced{};  ///< when the rows last changed their pace
  double lateness = 0;               ///< of that row for its frame, in the units of an `Instant`
  std::size_t rows_since = 0;
  bool cyclic = false;  ///< The times are plain numbers that have started again, as hours do.
  std::string stamp{};  ///< of the last row
  std::string model{};  ///< a stamp to imitate
};

/// Follows the times of a table's rows.
class Timeline {
 public:
  /// So many stamps are enough to find a grid from.
  static constexpr std::size_t sample_size = 100;

  struct Step {
    std::size_t absent = 0;  ///< rows of the grid before this one
    bool back = false;
    bool far_back = false;  ///< more than a clock is put back
    bool surplus = false;   ///< It gets no frame.
  };

  Timeline() = default;
  /// `first` are stamps that will come again. With few of them, it goes on learning from the rest.
  /// It continues an `earlier` table if its times are later.
  Timeline(std::span<const std::string> first, YearPart after_year, const LastRows& earlier = {});

  /// From now on each frame is one step of one even grid, whatever the pace of the rows. That is
  /// the grid of the table that this one continues, or of its `end`, or else the present one.
  void keep_grid(const Moment& end = {});
  /// `next_stamp` gives that of the following row, or an empty one if it has not come.
  Step advance(const std::string& stamp, int line, const std::function<std::string()>& next_stamp);
  [[nodiscard]] LastRows last_rows() const;

  [[nodiscard]] const Moment& moment() const { return now_; }
  void report(std::vector<std::string>& warnings, const std::string& file) const;

 private:
  void resume(std::span<const std::string> first, const LastRows& earlier);
  void survey(const std::string& stamp, int line);
  [[nodiscard]] bool keeps_grid() const {
    return kept_ && now_.grid && (now_.grid->even || now_.grid->has_working_days());
  }
  std::optional<Instant> read(const std::string& stamp);
  std::size_t absent_before(const Grid& grid, double steps, const std::string& stamp, int line);

  Moment now_;
  std::string last_stamp_;
  YearPart after_year_ = YearPart::no_year;
  std::size_t surveyed_ = 0;
  std::vector<std::string> recent_;  ///< the first stamps, or a run that does not fit the grid
  std::size_t rows_ = 0;
  std::optional<KeptGrid> kept_;
  LastRows last_rows_;
  std::string replayed_;  ///< the last stamp of an earlier table that this one does not continue

  Tally absent_;
  Tally shortened_;
  Tally uneven_;
  Tally repaced_;
  Tally surplus_;
  Tally repeated_;
  Tally unread_;
};

}  // namespace foreflow::table
