#pragma once

#include "nodes/echo/geometry.hpp"
#include "nodes/echo/kernels.hpp"

namespace foreflow::dsp::echo {

/// Follows an echo that slides, as it does when loudspeaker and microphone have clocks of their
/// own. An echo that comes late leaves an error along the estimate's derivative. That is the
/// measurement of a Kalman filter whose states are the lateness and its rate.
///
/// The fraction of a frame that has built up is a delay on the filter's output. Whole frames are
/// handed to the taps, which then move exactly, with no interpolation to wear them down.
class ClockDrift {
 public:
  explicit ClockDrift(const Geometry& geometry);

  /// Takes a block, whose evidence counts `weight` times. Returns by how many frames the taps must
  /// be delayed for the next one.
  std::ptrdiff_t follow(const Bins& estimate, const Bins& error, const Reals& precision,
                        double weight);
  /// The spectrum of the fraction's delay, and of its inverse.
  [[nodiscard]] const Bins& delay() const { return delay_; }
  [[nodiscard]] const Bins& advance() const { return advance_; }
  /// By how many frames the echo gets later in each frame.
  [[nodiscard]] double rate() const { return mean_rate_; }
  /// Whether the echo would move by less than a twentieth of a frame in so many blocks.
  [[nodiscard]] bool is_at_rest(std::size_t blocks) const {
    return std::abs(mean_rate_) * block_ * static_cast<double>(blocks) < 0.05;
  }
  /// For when the weights have taken over the delay.
  void clear_fraction();
  void state(Archive& archive);

 private:
  /// The rate's standard deviation, in frames for each frame. Crystals differ by about 1e-4.
  static constexpr double usual_rate = 4e-4;

  void make_spectra();

  double block_;
  double pace_;
  double fraction_ = 0;
  double rate_ = 0;
  double mean_rate_ = 0;
  double mean_blocks_ = 1;
  // The covariance of the lateness, in blocks, and the rate.
  double lateness_variance_ = 0;
  double covariance_ = 0;
  double rate_variance_ = usual_rate * usual_rate;
  Reals frequencies_;  ///< in radians a frame
  Bins delay_;
  Bins advance_;
  Bins slope_;
  Bins weighted_;
};

}  // namespace foreflow::dsp::echo
