#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace foreflow {

/// The course of one of a node's figures, in constant memory: the longer the run, the further
/// apart its points. The values are the node's own, so the curve ends at what the node reports.
class Curve {
 public:
  struct Point {
    std::size_t frames;
    double value;
  };

  Curve() = default;
  /// It takes points only if it is `observed`.
  Curve(std::string figure, bool observed) : figure_(std::move(figure)) {
    if (!observed) return;
    points_.reserve(most_points);
    due_ = 1;
  }

  /// How many more frames there are before the next point.
  [[nodiscard]] std::size_t room() const { return due_ - frames_; }

  /// Counts `frames` in, of which the first `unscored` had no part in the figure. Calls `value`
  /// if a point is due.
  template <class Value>
  void advance(std::size_t frames, std::size_t unscored, const Value& value) {
    if (unscored > 0) unscored_ = frames_ + unscored;
    frames_ += frames;
    if (frames_ >= due_) [[unlikely]]
      add(value());
  }

  [[nodiscard]] const std::string& figure() const { return figure_; }
  [[nodiscard]] const std::vector<Point>& points() const { return points_; }
  /// Since the node was prepared or reset.
  [[nodiscard]] std::size_t frames() const { return frames_; }
  /// How many of those came before the first that counts.
  [[nodiscard]] std::size_t unscored() const { return unscored_; }

 private:
  static constexpr std::size_t most_points = 512;

  void add(double value) {
    points_.push_back({frames_, value});
    if (points_.size() == most_points) {
      for (std::size_t i = 0; i < most_points / 2; ++i) points_[i] = points_[(2 * i) + 1];
      points_.resize(most_points / 2);
      spacing_ = frames_ / points_.size();
    }
    due_ = frames_ + spacing_;
  }

  std::string figure_;
  std::vector<Point> points_;
  std::size_t frames_ = 0;
  std::size_t unscored_ = 0;
  std::size_t spacing_ = 1;
  std::size_t due_ = static_cast<std::size_t>(-1);
};

}  // namespace foreflow
