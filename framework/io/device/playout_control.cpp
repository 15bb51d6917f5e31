#include "framework/io/device/playout_control.hpp"

#include <algorithm>
#include <cmath>

namespace foreflow::io {
namespace {

// The margin rides out late blocks. Each gap widens it, and it narrows again slowly.
constexpr double least_margin = 0.025;
constexpr double most_margin = 0.1;
constexpr double widening = 0.01;
constexpr double narrowing_per_second = 0.0002;

// An excess beyond this is skipped. After a gap the sound is broken anyway, so less will do.
constexpr double most_excess = 0.04;
constexpr double most_excess_after_a_gap = 0.004;

// The loop's natural frequency in rad/s. It starts high to find the drift before the margin is used
// up, and falls so that jitter does not bend the pitch.
constexpr double first_frequency = 0.5;
constexpr double last_frequency = 0.05;
constexpr double frequency_halved_after = 10;

constexpr double most_drift = 0.03;

}  // namespace

PlayoutControl::PlayoutControl(double period)
    : period_(period),
      window_(std::max(0.25, 2 * period)),
      capacity_(most_margin + 0.1 + (3 * period)),
      margin_(least_margin) {}

PlayoutControl::Step PlayoutControl::step(double duration, double queued, bool ran_dry) {
  Step step{.stretch = stretch_};
  if (ran_dry) {
    if (!disturbed_) margin_ = std::min(margin_ + widening, most_margin);
    step.silence = std::max(margin_ - queued, 0.0);
    queued += step.silence;
    disturbed_ = true;
    elapsed_ = to_skip_ = 0;
    lowest_ = std::numeric_limits<double>::infinity();
  }

  // What piled up while the speaker was being opened is skipped at once.
  const double ceiling = has_started_ ? capacity_ - period_ : margin_ + (2 * period_);
  const double overflow = std::clamp(queued + duration - ceiling, 0.0, duration);
  const bool is_skipping = to_skip_ > 0;
  step.skip = std::clamp(to_skip_, overflow, duration);
  to_skip_ = std::max(to_skip_ - step.skip, 0.0);
  disturbed_ = disturbed_ || overflow > 0;
  if (!is_skipping) {  // During a skip, the level says nothing of the clocks.
    // Nor does it before the backlog that follows a gap has come.
    if (elapsed_ >= window_ / 2 || !disturbed_) lowest_ = std::min(lowest_, queued);
    elapsed_ += duration - step.skip;
    if (elapsed_ >= window_ && std::isfinite(lowest_)) end_window();
  }
  return step;
}

void PlayoutControl::end_window() {
  const double excess = lowest_ - margin_;
  if (excess > (disturbed_ ? most_excess_after_a_gap : most_excess)) {
    to_skip_ = excess;
  } else {
    steer(excess);
  }
  disturbed_ = false;
  has_started_ = true;
  margin_ = std::max(margin_ - (narrowing_per_second * elapsed_), least_margin);
  elapsed_ = 0;
  lowest_ = std::numeric_limits<double>::infinity();
}

void PlayoutControl::steer(double error) {
  const double frequency =
      std::min(std::max(first_frequency / (1 + (age_ / frequency_halved_after)), last_frequency),
               0.125 / elapsed_);  // A loop that is faster than its measurements would oscillate.
  age_ += elapsed_;
  error_ += 6 * frequency * elapsed_ * (error - error_);
  drift_ =
      std::clamp(drift_ + (frequency * frequency * elapsed_ * error_), -most_drift, most_drift);
  stretch_ = 1 - std::clamp(drift_ + (2 * frequency * error_), -most_drift, most_drift);
}

}  // namespace foreflow::io
