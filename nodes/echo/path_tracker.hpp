#pragma once

#include "nodes/echo/clock_drift.hpp"
#include "nodes/echo/coupling.hpp"
#include "nodes/echo/partitioned_kalman.hpp"
#include "nodes/echo/tonality.hpp"
#include "nodes/echo/tone_follower.hpp"
#include "nodes/echo/volume.hpp"

namespace foreflow::dsp::echo {

/// Predicts one target from the present and past of its inputs, as the node `fdkf` does.
///
/// It runs two Kalman filters. The steady one expects the path to stay, and so is exact and deaf to
/// double talk. The quick one expects it to move. Whichever falls behind takes the other's weights
/// (Ochiai, Araseki and Ogihara, 1977), and the output is the best blend of the two. While the
/// inputs are tones, a `ToneFollower` adds to it.
class PathTracker {
 public:
  struct Settings {
    Geometry geometry;
    std::size_t inputs;
    std::size_t longest_delay;
    bool drift;
    bool saturation;
  };

  explicit PathTracker(const Settings& settings);

  /// Frames left in this block.
  [[nodiscard]] std::size_t room() const { return settings_.geometry.block - done_; }
  /// Takes the inputs of the next frames, for which there must be room.
  void take(const double* inputs, std::size_t frames);

  /// For the next frame. It does not depend on that frame's target.
  [[nodiscard]] double prediction() const;
  /// Takes the targets of the next frames, and writes their predictions. Both lie `stride` apart.
  void observe(const double* targets, double* predictions, std::size_t stride, std::size_t frames);

  /// To be called when no room is left. `delay` says where the echo is, and may be missing.
  /// `agility` scales how fast the path is expected to change; with 0, nothing is learned.
  void end_block(double delay, double agility);

  /// The first taps of each input in turn, in the signals' own units.
  void read_weights(std::span<double> weights);
  /// By how many frames the first tap lags.
  [[nodiscard]] std::size_t lag() const { return lag_; }
  [[nodiscard]] double drift() const { return drift_.rate(); }
  void state(Archive& archive);

 private:
  using Outputs = std::array<float, 2>;

  /// Blends the two outputs by least squares, frame by frame, and undoes their emphasis.
  struct Mixer {
    [[nodiscard]] float blend(Outputs outputs) const;
    [[nodiscard]] double prediction(float emphasised) const {
      return unit * (emphasised + carried);
    }

    double unit = 0;
    float carried = 0;  ///< from the last prediction
    // The quick filter's share is the ratio of these running sums.
    float cross = 0;
    float spread = 0;
  };

  [[nodiscard]] Outputs outputs(std::size_t n) const {
    return {steady_.output()[n], quick_.output()[n]};
  }
  /// `observe`, with or without the follower, whose calls would slow the loop even if skipped.
  template <bool Following>
  void observe_frames(const double* targets, double* predictions, std::size_t stride,
                      std::size_t frames);
  [[nodiscard]] std::size_t lag_for(double delay) const;
  /// Returns whether any scale has changed.
  bool rescale();
  void forget();
  void clear_mixer();
  void move_to(std::size_t lag);
  void update_priors();
  void shift(std::ptrdiff_t frames);
  /// Whether this block is used to learn the loudspeaker's curve.
  [[nodiscard]] bool listens() const;
  void follow_bias();
  void compare();
  void learn(double agility);
  void follow_drift();
  void learn_saturation();
  void begin_block(double agility);

  Settings settings_;
  Fft fft_;
  std::vector<Reference> inputs_;
  std::vector<Coupling> couplings_;
  PartitionedKalman steady_;
  PartitionedKalman quick_;
  Saturation saturation_;
  ClockDrift drift_;
  Volume volume_;
  Tonality tonality_;
  ToneFollower follower_;
  FullScale scale_;  ///< of the target
  Mixer mixer_;
  float bias_ = 0;  ///< the mean error, which is no echo and so is kept from the filters
  std::vector<double> targets_;  ///< the last frame of the block before, and this block
  Reals emphasised_;
  std::array<double, 2> recent_errors_{};  ///< the energies, steady and quick
  std::size_t done_ = 0;                   ///< frames of this block
  std::size_t blocks_ = 0;                 ///< of this cycle
  std::size_t lag_ = 0;

  // Room to work in.
  std::vector<Fft::Pair> pairs_;
  std::vector<Bins> responses_;
  Reals taps_;
};

}  // namespace foreflow::dsp::echo
