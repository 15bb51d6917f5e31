#pragma once

#include "nodes/echo/reference.hpp"

namespace foreflow::dsp::echo {

/// The weights of a long filter, and a Kalman filter that learns them a block at a time. It treats
/// each bin of each partition as independent, and the path as a random walk (Enzner and Vary, 2006;
/// Kuech, Mabande and Enzner, 2014).
///
/// What the frames of the present block add to the output is worked out from `head`, in the time
/// domain, so there is no latency (Gardner, 1995).
class PartitionedKalman {
 public:
  /// How fast the path is expected to change: the variance that a weight gains in a block.
  struct Wander {
    double relative;  ///< to the weight's power
    double absolute;  ///< as a part of its prior variance, so that an echo may appear anywhere
  };

  PartitionedKalman(const Geometry& geometry, std::size_t inputs);

  /// The output for this block. It lacks the share of any frame not yet given to `filter`.
  [[nodiscard]] float* output() { return &output_[geometry_.block]; }
  [[nodiscard]] const float* output() const { return &output_[geometry_.block]; }
  /// The first block of taps, for one input.
  [[nodiscard]] const float* head(std::size_t input) const { return paths_[input].head.data(); }
  [[nodiscard]] std::span<const Partition> partitions(std::size_t input) const {
    return paths_[input].partitions;
  }
  /// For the caller to fill in as the block goes.
  [[nodiscard]] float* errors() { return &errors_[geometry_.block]; }
  [[nodiscard]] double error_energy() const;
  [[nodiscard]] float mean_error() const;
  void centre_errors();

  // The steps at the end of a block, in order. The caller does the transforms, many at a time. The
  // output passes through `delay`, a spectrum whose inverse is `advance`.
  [[nodiscard]] Fft::Pair error_transform() { return {errors_.data(), &error}; }
  /// Sets `estimate` and `precision`. More `caution` takes more of the error for noise. Every bin
  /// is expected to have `spill` times the mean power besides its own.
  void assess(std::span<const Reference> inputs, const Bins& advance, float caution, float spill);
  /// The weights are first multiplied by `volume`.
  void correct(std::span<const Reference> inputs, Wander wander, float volume);
  /// A step leaves taps in the half of a transform that should be empty. This removes them from the
  /// first partition and, in turn, from a few others, which does nearly as well as to treat all.
  void constrain(Fft& fft);
  /// Adds the inverse transforms that give the heads and start the next block's output.
  void predict(std::span<const Reference> inputs, const Bins& delay, std::vector<Fft::Pair>& pairs);

  /// Changes the expected power gain of one input's path, as if it had been that all along.
  void expect(std::size_t input, double gain);
  [[nodiscard]] double expected(std::size_t input) const { return paths_[input].gain; }
  /// After one input has been scaled by `factor`, and the target by `target`.
  void rescale(std::size_t input, double factor, double target);
  /// Takes another filter's weights and errors.
  void adopt(const PartitionedKalman& other);
  /// Is no surer of any weight than `other` is.
  void doubt(const PartitionedKalman& other);
  /// Multiplies the weights by the spectrum of a small delay.
  void absorb(const Bins& delay);
  /// Moves the taps `frames` towards the front. `taps` is room for those of one input.
  void shift(std::ptrdiff_t frames, std::span<float> taps, Fft& fft);
  /// The first taps of one input; with a `delay`, as they act on the output.
  void read_taps(std::size_t input, const Bins* delay, std::span<float> taps, Fft& fft);
  void forget();
  void state(Archive& archive);

  // Of the block that has just ended, before the delay.
  Bins error;
  Bins estimate;
  Reals precision;  ///< one over the error's expected power

 private:
  /// From one input to the target.
  struct Path {
    std::vector<Partition> partitions;
    double gain = 0;  ///< the expected power gain, which `shares_` spreads over the partitions
    Bins head_bins;
    Reals head;
  };

  void write_taps(std::size_t input, std::span<const float> taps, Fft& fft);

  Geometry geometry_;
  std::vector<double> shares_;
  std::vector<Path> paths_;
  Reals noise_;  ///< the power of what the inputs do not explain, such as a talker
  Reals errors_;
  Reals output_;
  std::size_t turn_ = 0;  ///< the partition that was constrained last

  // Room to work in.
  Reals power_;  ///< the estimate's variance, from bin -1 on
  std::vector<Bins> bins_;
  std::vector<Reals> taps_;
};

}  // namespace foreflow::dsp::echo
