#pragma once

#include <memory>
#include <span>

namespace foreflow::dsp {

/// Carries a sound on past its end, as the mean of two guesses: its last pitch period repeated, and
/// a long linear predictor fitted by Burg's method. The lengths, and how fast the result fades,
/// were chosen on the validation speech of the shipped weights.
class Extrapolation {
 public:
  /// In frames: how much of the past it takes, and how long it goes on until it has faded out.
  static std::size_t memory(double rate);
  static std::size_t length(double rate);
  static std::unique_ptr<Extrapolation> make(double rate);

  virtual ~Extrapolation() = default;

  /// The oldest sample of `past` comes first. No result is outside its range. Does not allocate.
  virtual void extend(std::span<const double> past, std::span<double> future) = 0;
};

}  // namespace foreflow::dsp
