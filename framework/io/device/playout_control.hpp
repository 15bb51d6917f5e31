#pragma once

#include <limits>

namespace foreflow::io {

/// Keeps a speaker's queue short, but never empty, when its sound comes by another clock.
///
/// It watches the queue's lowest level in each window of time. A PI controller holds that level at
/// a margin by changing the resampling ratio, which makes up for drift between the clocks. After a
/// gap it restores the margin with silence, and it skips the backlog that follows. Times are in
/// seconds.
class PlayoutControl {
 public:
  /// What to do with a block: play `silence`, and then all but the first `skip` of the block, made
  /// `stretch` times as long.
  struct Step {
    double silence = 0;
    double skip = 0;
    double stretch = 1;
  };

  /// `period` is the usual time between two blocks, or two callbacks if that is longer.
  explicit PlayoutControl(double period);

  /// For each block. `queued` is what the speaker still has to play, and `ran_dry` whether it has
  /// lacked sound since the last block.
  Step step(double duration, double queued, bool ran_dry);

  /// The most that the queue is asked to hold.
  [[nodiscard]] double capacity() const { return capacity_; }
  /// False while the two devices are still starting, when gaps and skips are to be expected.
  [[nodiscard]] bool has_started() const { return has_started_; }

 private:
  static constexpr double least_margin = 0.04;

  void end_window();
  void widen_margin();
  /// A critically damped PI controller, behind a low-pass filter.
  void steer(double error);

  double period_;
  double window_;
  double capacity_;
  double margin_ = least_margin;  ///< rides out late blocks
  bool has_started_ = false;
  bool disturbed_ = true;  ///< since the last window ended
  double elapsed_ = 0;     ///< in this window
  double lowest_ = std::numeric_limits<double>::infinity();
  double last_lowest_ = 0;
  double to_skip_ = 0;

  double age_ = 0;
  double offset_ = 0;
  double error_ = 0;
  double drift_ = 0;
  double stretch_ = 1;
};

}  // namespace foreflow::io
