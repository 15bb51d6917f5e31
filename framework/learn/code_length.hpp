#pragma once

#include <cstddef>
#include <vector>

namespace foreflow::dsp {

/// A quick estimate of the bits that a sample would take, given its prediction. Errors are taken to
/// follow a Student t with 7 degrees of freedom and their own recent variance. The step between
/// values is the largest power of two that divides every sample of the channel so far.
class CodeLength {
 public:
  explicit CodeLength(std::size_t channels = 0) : channels_(channels) {}

  /// As `Score::add`.
  void add(const double* targets, const double* estimates, std::size_t frames);

  /// NaN unless the targets are integers of up to 32 bits, times a power of two.
  [[nodiscard]] double bits_per_sample() const;

 private:
  struct Channel {
    void add(double target, double error);
    void refine_step(double target);

    double step = 0;  ///< 0 until a target is not 0
    double per_step = 0;
    double variance = 0;  ///< of the error, in steps squared
    double count = 0;
    /// The inverse squared probability of all samples is `product` times 2 to the `exponent`.
    double product = 1;
    double exponent = 0;
  };

  std::vector<Channel> channels_;
};

}  // namespace foreflow::dsp
