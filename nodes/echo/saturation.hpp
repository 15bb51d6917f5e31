#pragma once

#include "nodes/echo/delay_line.hpp"
#include "nodes/echo/geometry.hpp"

namespace foreflow::dsp::echo {

/// A loudspeaker's curve, ahead of the linear filter (a Hammerstein model). It is a straight line
/// that may change its slope at a few knees below the signal's peak, so it fits hard and soft
/// clipping alike. The changes are found by weighted least squares, and stay 0 unless they are
/// significant, so a linear loudspeaker pays nothing.
class Saturation {
 public:
  static constexpr std::size_t knees = 5;

  /// The part of a signal that lies beyond a knee.
  class Excess {
   public:
    explicit Excess(const Geometry& geometry);

    /// `samples` are a block and the frame before it. Adds a transform, unless there is no excess.
    void take(std::span<const float> samples, float knee, std::vector<Fft::Pair>& pairs);
    void advance();
    void clear();
    /// Adds what the first partitions of a filter make of it. Returns whether that is anything.
    bool add_response(Bins& sum, std::span<const Partition> partitions) const;
    void state(Archive& archive);

   private:
    std::size_t depth_;
    float emphasis_;
    Reals samples_;
    SpectralDelayLine spectra_;
    std::size_t lifetime_ = 0;  ///< blocks until the last excess has left `spectra_`
  };

  explicit Saturation(const Geometry& geometry);

  /// These two are for a signal that has been multiplied by `gain`.
  [[nodiscard]] float knee(std::size_t index, double gain) const;
  void apply(std::span<const float> samples, double gain, float* out) const;

  [[nodiscard]] bool is_bent() const { return slopes_ != decltype(slopes_){}; }

  /// Moves the knees up, if `peak` has outgrown them. Returns whether it has.
  bool cover(double peak);
  /// `responses` are those to each excess, or null; `estimate` is the filter's whole output.
  void learn(std::array<const Bins*, knees> responses, const Bins& estimate, const Bins& error,
             const Reals& precision);
  void state(Archive& archive);

 private:
  void solve();

  double top_ = 0;  ///< the highest knee
  std::array<double, knees> slopes_{};
  // The normal equations.
  std::array<double, knees * knees> information_{};
  std::array<double, knees> evidence_{};
  Bins weighted_;
};

}  // namespace foreflow::dsp::echo
