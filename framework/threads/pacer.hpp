#pragma once

#include <chrono>
#include <cstddef>

namespace foreflow {

/// Decides from the clock whether extra threads pay at the moment. On a busy machine they do not.
/// Work alternates between short rounds on one thread, which set the pace to beat, and rounds on
/// all threads. Time lost to that pace is repaid by a long spell on one thread.
class Pacer {
 public:
  using Seconds = std::chrono::duration<double>;

  [[nodiscard]] bool parallel() const { return parallel_; }
  /// `frames` took `elapsed` in the mode that `parallel()` asked for.
  void record(std::size_t frames, Seconds elapsed);

 private:
  static constexpr Seconds probe{0.001};
  static constexpr Seconds round{0.004};
  static constexpr Seconds most_credit{0.02};
  static constexpr int rounds_between_probes = 50;
  static constexpr double repayment = 40;  // so that trying costs at most a fortieth of the time

  bool parallel_ = false;
  Seconds length_ = probe;
  Seconds elapsed_{};
  Seconds solo_per_frame_{};
  Seconds credit_{};
  double frames_ = 0;
  int rounds_ = 0;
};

}  // namespace foreflow
