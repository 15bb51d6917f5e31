#pragma once

#include <array>

#include "framework/base/archive.hpp"
#include "framework/simd/fft.hpp"

/// The inner loops of the echo family, which give the same bits on every instruction set.
namespace foreflow::dsp::echo {

/// Samples, or a real number for each bin. Its size is a multiple of 16.
using Reals = AlignedVector<float>;

/// `filter` reads this far before and after its samples.
inline constexpr std::size_t filter_margin = 64;

/// out[n] += the sum of taps[k] samples[n - k] over k <= n, for n from `begin` up to `end`, and for
/// two filters at once. The margin before the samples must be zero.
void filter(const float* samples, std::array<const float*, 2> taps, std::array<float*, 2> out,
            std::size_t begin, std::size_t end);

/// Reads up to a multiple of 16.
float dot(const float* a, const float* b, std::size_t size);

/// The inner product of two spectra.
inline double inner(const Bins& a, const Bins& b) {
  return dot(a.real(), b.real(), a.values.size());
}

/// out = weights bins
void weigh(const Bins& bins, const Reals& weights, Bins& out);

/// out = a b
void multiply(const Bins& a, const Bins& b, Bins& out);

/// sum += a b
void add_product(Bins& sum, const Bins& a, const Bins& b);

/// sum = kept sum + a conj(b) / |a b|
void add_phases(Bins& sum, float kept, const Bins& a, const Bins& b);

/// The part of a long filter that spans one block of taps.
struct Partition {
  explicit Partition(std::size_t block) : weights(2 * block), variances(weights.size()) {}

  Bins weights;
  Reals variances;  ///< of the error in each weight
};

/// Adds the partition's output for `input` to `mean`, and the variance of that to `variance`.
void add_estimate(const Partition& partition, const Bins& input, Bins& mean, float* variance);

/// What one step of the Kalman filter does to all its partitions.
struct Correction {
  const Bins& error;
  const Reals& precision;  ///< one over the error's expected power
  float stride;            ///< multiplies the Kalman gain
  float certainty;         ///< the part of a whole measurement that a block is worth
  float volume;            ///< multiplies the weights
  float wander;            ///< the variance that a weight gains, relative to its power
};

/// `least_wander` is a variance that each weight gains besides.
void correct(Partition& partition, const Bins& input, const Correction& correction,
             float least_wander);

/// Floats are stored as doubles, which loses nothing.
void transfer(Archive& archive, std::string_view name, std::span<float> numbers);

}  // namespace foreflow::dsp::echo
