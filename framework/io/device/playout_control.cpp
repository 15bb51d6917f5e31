#include "framework/io/device/playout_control.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace foreflow::io {
namespace {

// Each gap or close call widens the margin, and it narrows again slowly.
constexpr double most_margin = 0.12;
constexpr double close_call = 0.01;
constexpr double widening = 0.01;
constexpr double narrowing_per_second = 0.0002;
// A speaker that has just started takes more than its share, to fill its own buffer.
constexpr double starting_reserve = 0.015;

// An excess beyond this is skipped. After a gap the sound is broken anyway, so less will do.
constexpr double most_excess = 0.06;
constexpr double most_excess_after_a_gap = 0.004;

// The loop's natural frequency in rad/s. It starts high to find the drift before the margin is used
// up, and falls so that jitter does not bend the pitch.
constexpr double first_frequency = 0.25;
constexpr double last_frequency = 0.05;
constexpr double frequency_halved_after = 20;

// Where the level settles after a start or a gap says nothing of the clocks, so the loop is told of
// it only slowly.
constexpr double offset_fading_per_second = 0.001;

constexpr double most_drift = 0.02;

double limited(double value, double most) {
  return std::clamp(value, -most, most);
}

}  // namespace

PlayoutControl::PlayoutControl(double period)
    : period_(period),
      window_(std::max(0.25, 2 * period)),
      capacity_(most_margin + 0.1 + (3 * period)) {}

PlayoutControl::Step PlayoutControl::step(double duration, double queued, bool ran_dry) {
  Step step{.stretch = stretch_};
  if (ran_dry && !disturbed_) widen_margin();
  const double wanted = margin_ + (has_started_ ? 0 : starting_reserve);
  if (ran_dry) {
    step.silence = std::max(wanted - queued, 0.0);
    queued += step.silence;
    disturbed_ = true;
    elapsed_ = to_skip_ = 0;
    lowest_ = std::numeric_limits<double>::infinity();
  }

  // What piled up while the speaker was being opened is skipped at once.
  const double ceiling = has_started_ ? capacity_ - period_ : wanted + (2 * period_);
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
  if (excess > (disturbed_ && has_started_ ? most_excess_after_a_gap : most_excess)) {
    to_skip_ = excess;
    disturbed_ = true;
  } else {
    if (std::exchange(disturbed_, false)) {
      offset_ = excess - error_;
    } else if (lowest_ < close_call && lowest_ < last_lowest_ - close_call) {
      widen_margin();
    }
    offset_ -= limited(offset_, offset_fading_per_second * elapsed_);
    steer(excess - offset_);
  }
  has_started_ = true;
  margin_ = std::max(margin_ - (narrowing_per_second * elapsed_), least_margin);
  elapsed_ = 0;
  last_lowest_ = std::exchange(lowest_, std::numeric_limits<double>::infinity());
}

void PlayoutControl::widen_margin() {
  margin_ = std::min(margin_ + widening, most_margin);
}

void PlayoutControl::steer(double error) {
  const double wanted =
      std::max(first_frequency / (1 + (age_ / frequency_halved_after)), last_frequency);
  // A loop that is faster than its measurements would oscillate.
  const double frequency = std::min(wanted, 0.125 / elapsed_);
  age_ += elapsed_;
  error_ += 6 * frequency * elapsed_ * (error - error_);
  drift_ = limited(drift_ + (frequency * frequency * elapsed_ * error_), most_drift);
  stretch_ = 1 - limited(drift_ + (2 * frequency * error_), most_drift);
}

}  // namespace foreflow::io
