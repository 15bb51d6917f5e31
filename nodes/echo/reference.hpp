#pragma once

#include "nodes/echo/delay_line.hpp"
#include "nodes/echo/full_scale.hpp"
#include "nodes/echo/geometry.hpp"
#include "nodes/echo/saturation.hpp"

namespace foreflow::dsp::echo {

/// One channel of a filter's input, made ready for it: delayed, scaled, saturated and emphasised.
class Reference {
 public:
  Reference(const Geometry& geometry, std::size_t longest_delay);

  /// Takes the frames of this block from `begin` up to `end`, which lie `stride` apart in
  /// `samples`.
  void take(const double* samples, std::size_t stride, std::size_t begin, std::size_t end,
            const Saturation& curve);
  /// The frames taken so far, between the margins that `filter` needs.
  [[nodiscard]] const float* samples() const { return &shaped_[filter_margin]; }

  /// Of the block that is now whole.
  [[nodiscard]] double energy() const;
  /// Measures that block. Returns the factor by which the scale has changed.
  double measure();
  /// Adds the transforms that the block needs: with a `curve`, those of its excesses too. Once they
  /// are done, call `advance`.
  void add_transforms(std::vector<Fft::Pair>& pairs, const Saturation* curve);
  void advance();
  /// Instead of those two: makes all spectra afresh, at a new delay or scale.
  void rebuild(std::size_t delay, const Saturation& curve, Fft& fft);

  void clear_excesses();
  void state(Archive& archive);

  FullScale scale;
  SpectralDelayLine spectra;
  std::vector<Saturation::Excess> excesses;  ///< over each knee of the curve

 private:
  /// Fills the block's buffers from `begin` up to `end`, as they were `age` blocks ago.
  void shape(std::size_t begin, std::size_t end, std::size_t age, const Saturation& curve);
  [[nodiscard]] Fft::Pair transform() { return {&shaped_[filter_margin], &spectra.incoming()}; }
  void carry_over();

  Geometry geometry_;
  std::vector<double> history_;  ///< a ring of whole blocks
  std::size_t start_ = 0;        ///< of this block, in the ring
  std::size_t delay_ = 0;
  Reals scaled_;  ///< the last frame of the block before, and this block
  Reals bent_;    ///< the same, saturated
  Reals shaped_;
};

}  // namespace foreflow::dsp::echo
