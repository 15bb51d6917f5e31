#pragma once

#include <boost/circular_buffer.hpp>

#include "framework/io/table/grid.hpp"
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
    bool surplus = false;   ///< It falls between two steps of a grid that is kept.
  };

  Timeline() = default;
  /// `first` are stamps that will come again. With few of them, it goes on learning from the rest.
  /// `bookmark` is that of an earlier table, which this one continues if its times are later.
  Timeline(std::span<const std::string> first, YearPart after_year, std::string_view bookmark = {});

  /// From now on each frame is one step of one even grid, whatever the pace of the rows. That is
  /// the grid of the table's `end` if it is known, or else the present one.
  void keep_grid(const Moment& end = {});
  Step advance(const std::string& stamp, int line);
  /// The last stamps, as one text.
  [[nodiscard]] std::string bookmark() const;

  [[nodiscard]] const Moment& moment() const { return now_; }
  void report(std::vector<std::string>& warnings, const std::string& file) const;

 private:
  /// Enough to know the grid by, when the next table is too short to show it.
  static constexpr std::size_t bookmark_size = 24;

  void resume(std::span<const std::string> first, std::vector<std::string> earlier);
  void survey(const std::string& stamp, int line);
  /// How many steps of a grid that is kept the row moves on.
  double kept_steps(const Grid& grid, double steps);
  std::optional<Instant> read(const std::string& stamp);
  std::size_t absent_before(const Grid& grid, double steps, const std::string& stamp, int line);

  Moment now_;
  std::string last_stamp_;
  YearPart after_year_ = YearPart::no_year;
  std::size_t surveyed_ = 0;
  std::vector<std::string> recent_;  ///< the first stamps, or a run that does not fit the grid
  std::size_t rows_ = 0;
  boost::circular_buffer<std::string> last_stamps_{bookmark_size};

  bool keeps_grid_ = false;
  std::optional<Instant> anchor_;  ///< a point of the grid, until the first row
  double offset_ = 0;              ///< of the last row from its frame, in steps
  double passed_ = 0;              ///< steps from that row to the last surplus one

  Tally absent_;
  Tally shortened_;
  Tally uneven_;
  Tally repaced_;
  Tally surplus_;
  Tally repeated_;
  Tally unread_;
};

}  // namespace foreflow::table
