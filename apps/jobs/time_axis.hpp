#pragma once

#include "framework/io/table/labels.hpp"

namespace foreflow::jobs {

/// The time of each frame of a table, by the table's own clock, as a line through knots.
class TimeAxis {
 public:
  struct Knot {
    double frame;
    double time;  ///< as in an `Instant`
  };

  /// Beyond `most_knots`, it leaves some out.
  explicit TimeAxis(std::size_t most_knots) : most_knots_(std::max<std::size_t>(most_knots, 16)) {}

  /// Call it while no frames are flowing.
  void follow(table::Labels& labels, const Environment& environment);
  /// The table has given these frames.
  void advance(std::size_t first_frame, std::size_t frames);
  /// Goes on past the table's end, as a forecast does, if the table has a pace.
  void extend(std::size_t frames);

  /// Empty if the table has no times that are understood.
  [[nodiscard]] const std::vector<Knot>& knots() const { return knots_; }
  /// Whether the line goes through the time of every frame.
  [[nodiscard]] bool is_exact() const { return spacing_ == 1; }
  [[nodiscard]] const std::string& title() const { return title_; }
  /// "number", "time of day", "day of year" or "date".
  [[nodiscard]] std::string_view kind() const;

 private:
  void take(std::shared_ptr<const table::Moment> moment);
  void step_on();
  void add(const table::Instant& instant);

  std::size_t most_knots_;
  std::shared_ptr<table::Labels::Queue> queue_;
  std::string title_;
  std::shared_ptr<const table::Moment> moment_;
  table::Instant last_;
  std::vector<Knot> knots_;
  std::size_t frame_ = 0;
  double spacing_ = 1;    ///< the fewest frames between two knots
  double midnights_ = 0;  ///< in seconds, for times that have no date
};

}  // namespace foreflow::jobs
