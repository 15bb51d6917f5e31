#include "framework/io/device/playout_control.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "tests/support/catch.hpp"

using foreflow::io::PlayoutControl;

namespace {

/// A microphone and a speaker with clocks of their own. Time is the microphone's.
class Loopback {
 public:
  struct Outcome {
    int gaps = 0;
    double skipped = 0;
    double longest_delay = 0;  ///< from the end of a block's capture until it starts to play
    double worst_pitch = 0;    ///< as a fraction
  };

  /// The microphone hands over `burst` blocks at once, up to `jitter` seconds late.
  Loopback(double period, double speaker_speed, double jitter, int burst = 1)
      : period_(period), speed_(speaker_speed), jitter_(jitter), burst_(burst), control_(period) {}

  void stall(double seconds) { resumes_ = now_ + seconds; }
  void take_early(double seconds) { next_callback_ -= seconds; }

  Outcome run(double seconds) {
    Outcome outcome;
    for (const double end = now_ + seconds; now_ < end; ++block_) {
      const double captured = block_ * period_;
      const double handed_over = (block_ + burst_ - 1 - (block_ % burst_)) * period_;
      const double late = jitter_ * std::pow(static_cast<double>(random_() % 1000) / 1000, 4);
      now_ = std::max({now_, handed_over + late, resumes_});
      const bool ran_dry = play_until_now() || block_ == 0;
      const double queued = queue_ - period_ + ((next_callback_ - now_) * speed_);
      const bool counts = control_.has_started();
      const PlayoutControl::Step step = control_.step(period_, queued, ran_dry);
      queue_ += step.silence + ((period_ - step.skip) * step.stretch);
      overfull_ = overfull_ || queue_ > control_.capacity() + period_;
      if (!counts) continue;
      outcome.gaps += ran_dry ? 1 : 0;
      outcome.skipped += step.skip;
      outcome.longest_delay = std::max(outcome.longest_delay, now_ - captured + queued);
      outcome.worst_pitch = std::max(outcome.worst_pitch, std::abs((step.stretch / speed_) - 1));
    }
    CHECK_FALSE(overfull_);
    return outcome;
  }

 private:
  bool play_until_now() {
    bool ran_dry = false;
    while (next_callback_ <= now_) {
      ran_dry = ran_dry || queue_ < period_;
      queue_ = std::max(queue_ - period_, 0.0);
      next_callback_ += period_ / speed_;
    }
    return ran_dry;
  }

  double period_, speed_, jitter_;
  int burst_;
  PlayoutControl control_;
  std::minstd_rand random_{1};
  int block_ = 0;
  double now_ = 0;
  double resumes_ = 0;
  double next_callback_ = 0.001;
  double queue_ = 0;
  bool overfull_ = false;
};

}  // namespace

TEST_CASE("The delay stays short and the sound unbroken when two clocks differ") {
  const double speed = GENERATE(0.99, 0.999, 0.9999, 1.0, 1.0001, 1.001, 1.01);
  const double period = GENERATE(256.0 / 48000, 256.0 / 8000);
  CAPTURE(speed, period);
  Loopback loopback(period, speed, 0.005);
  const auto start = loopback.run(120);
  CHECK(start.gaps == 0);
  CHECK(start.skipped < 0.01);
  const auto hour = loopback.run(3600);
  CHECK(hour.gaps == 0);
  CHECK(hour.skipped == 0);
  CHECK(hour.longest_delay < 0.05);
  CHECK(hour.worst_pitch < 0.0005);  // less than a cent
}

TEST_CASE("The delay is back to normal a second after a stall") {
  const double speed = GENERATE(0.999, 1.0, 1.001);
  const double stall = GENERATE(0.08, 0.15, 0.8, 30.0);
  CAPTURE(speed, stall);
  Loopback loopback(0.016, speed, 0.002);
  const double normal = loopback.run(60).longest_delay;
  loopback.stall(stall);
  const auto recovery = loopback.run(stall + 1);
  CHECK(recovery.gaps == 1);
  CHECK(std::abs(recovery.skipped - stall) <= 0.03);
  const auto later = loopback.run(120);
  CHECK(later.longest_delay < normal + 0.02);
  CHECK(later.gaps == 0);
  CHECK(later.skipped == 0);
  CHECK(later.worst_pitch < 0.002);
  loopback.run(120);
  CHECK(loopback.run(10).longest_delay < normal + 0.002);
}

TEST_CASE("A speaker that fills its own buffer hardly bends the pitch") {
  Loopback loopback(0.016, 1, 0.001);
  loopback.run(GENERATE(0.02, 100.0));
  loopback.take_early(0.02);
  const auto later = loopback.run(60);
  CHECK(later.gaps == 0);
  CHECK(later.worst_pitch < 0.007);
}

TEST_CASE("Blocks that come in bursts, or very late, soon play without gaps") {
  auto loopback = GENERATE(Loopback(0.016, 1.0001, 0.002, 6), Loopback(0.016, 0.9999, 0.06),
                           Loopback(1.28, 1.0001, 0.005));
  CAPTURE(loopback.run(60).gaps);
  const auto later = loopback.run(600);
  CAPTURE(later.longest_delay);
  CHECK(later.gaps == 0);
  CHECK(later.skipped == 0);
}
