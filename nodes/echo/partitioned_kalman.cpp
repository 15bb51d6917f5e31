#include "nodes/echo/partitioned_kalman.hpp"

#include <numeric>

#include "framework/simd/portable.hpp"

namespace foreflow::dsp::echo {
namespace {

// All but the last of these were searched, as docs/cancelling.md tells.

/// The prior variance falls by this many nepers from one partition to the next: 12 dB in 100 ms.
constexpr double decay_per_block = 0.44;
/// A long filter's falls more slowly, by 30 dB in all.
constexpr double most_decay = 7;
constexpr float noise_step = 0.5F;
/// The error's window is half as long as the transform, so each bin leaks into its two neighbours,
constexpr float near_leak = 0.3F;
/// and a little into all. Without that, an empty band would learn what leaks into it.
constexpr float far_leak = 0.03F;
/// That window and the constraint both shorten a step, and this makes up for some of it.
constexpr float stride = 1.3F;
/// Each of them keeps half of what a whole transform would tell.
constexpr float certainty = 0.25F;
/// Keeps the precision finite. The last bit of 24-bit sound has far more power.
constexpr float least_power = 1e-24F;

}  // namespace

PartitionedKalman::PartitionedKalman(const Geometry& geometry, std::size_t inputs)
    : error(2 * geometry.block),
      estimate(error),
      precision(error.size()),
      geometry_(geometry),
      noise_(precision),
      errors_(2 * geometry.block),
      output_(errors_),
      power_(precision.size() + 1),
      bins_(Fft::at_once, error),
      taps_(Fft::at_once, errors_) {
  paths_.assign(inputs, {.partitions = {geometry.partitions, Partition(geometry.block)},
                         .head_bins = error,
                         .head = errors_});
  const double decay =
      std::min(decay_per_block, most_decay / static_cast<double>(geometry.partitions));
  for (std::size_t p = 0; p < geometry.partitions; ++p) {
    shares_.push_back(portable::exp(-decay * static_cast<double>(p)));
  }
  const double sum = std::accumulate(shares_.begin(), shares_.end(), 0.0);
  for (double& share : shares_) share /= sum;
}

double PartitionedKalman::error_energy() const {
  const float* block = &errors_[geometry_.block];
  return dot(block, block, geometry_.block);
}

float PartitionedKalman::mean_error() const {
  const std::span block = std::span(errors_).last(geometry_.block);
  return std::reduce(block.begin(), block.end()) / static_cast<float>(block.size());
}

void PartitionedKalman::centre_errors() {
  const float mean = mean_error();
  for (float& value : std::span(errors_).last(geometry_.block)) value -= mean;
}

void PartitionedKalman::assess(std::span<const Reference> inputs, const Bins& advance,
                               float caution, float spill) {
  multiply(error, advance, error);
  float* power = power_.data();
  std::ranges::fill(estimate.values, 0);
  std::ranges::fill(power_, 0);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    for (std::size_t p = 0; p < geometry_.partitions; ++p) {
      add_estimate(paths_[i].partitions[p], inputs[i].spectra[p + 1], estimate, power + 1);
    }
  }
  const std::size_t last = geometry_.block;
  power[0] = power[2];  // The spectrum is even about both its ends.
  power[last + 2] = power[last];
  const float* real = error.real();
  const float* imag = error.imag();
  for (std::size_t k = 0; k <= last; ++k) {
    noise_[k] += noise_step * ((real[k] * real[k]) + (imag[k] * imag[k]) - noise_[k]);
  }
  Reals& expected = precision;
  for (std::size_t k = 0; k <= last; ++k) {
    expected[k] = ((1 - (2 * near_leak)) * power[k + 1]) + (near_leak * (power[k] + power[k + 2])) +
                  (caution * noise_[k]);
  }
  const float floor = ((far_leak + spill) * std::reduce(expected.begin(), expected.end()) /
                       static_cast<float>(last)) +
                      least_power;
  for (std::size_t k = 0; k <= last; ++k) precision[k] = 1 / (expected[k] + floor);
}

void PartitionedKalman::correct(std::span<const Reference> inputs, Wander wander, float volume) {
  const Correction correction{error,  precision,
                              stride, certainty,
                              volume, static_cast<float>(wander.relative * geometry_.pace)};
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const double least = wander.absolute * geometry_.pace * paths_[i].gain;
    for (std::size_t p = 0; p < geometry_.partitions; ++p) {
      echo::correct(paths_[i].partitions[p], inputs[i].spectra[p + 1], correction,
                    static_cast<float>(least * shares_[p]));
    }
  }
}

void PartitionedKalman::constrain(Fft& fft) {
  const std::size_t count = std::min(Fft::at_once, geometry_.partitions);
  std::array<std::size_t, Fft::at_once> chosen{};
  for (std::size_t i = 1; i < count; ++i)
    chosen[i] = turn_ = (turn_ % (geometry_.partitions - 1)) + 1;
  for (Path& path : paths_) {
    std::array<Fft::Pair, Fft::at_once> pairs{};
    for (std::size_t i = 0; i < count; ++i)
      pairs[i] = {taps_[i].data(), &path.partitions[chosen[i]].weights};
    fft.inverse(std::span(pairs).first(count));
    for (std::size_t i = 0; i < count; ++i)
      std::ranges::fill(std::span(taps_[i]).subspan(geometry_.block), 0);
    fft.forward(std::span(pairs).first(count));
  }
}

void PartitionedKalman::predict(std::span<const Reference> inputs, const Bins& delay,
                                std::vector<Fft::Pair>& pairs) {
  std::ranges::fill(estimate.values, 0);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    Path& path = paths_[i];
    for (std::size_t p = 0; p < geometry_.partitions; ++p) {
      add_product(estimate, path.partitions[p].weights, inputs[i].spectra[p]);
    }
    multiply(path.partitions.front().weights, delay, path.head_bins);
    pairs.push_back({path.head.data(), &path.head_bins});
  }
  multiply(estimate, delay, estimate);
  pairs.push_back({output_.data(), &estimate});
}

void PartitionedKalman::expect(std::size_t input, double gain) {
  Path& path = paths_[input];
  const double before = std::exchange(path.gain, gain);
  for (std::size_t p = 0; p < geometry_.partitions; ++p) {
    auto& [weights, variances] = path.partitions[p];
    if (before == 0) {
      std::ranges::fill(variances, static_cast<float>(gain * shares_[p]));
      continue;
    }
    // A weight's precision is that of the prior plus that of the data. Only the first changes.
    const auto prior = static_cast<float>(before * shares_[p]);
    const auto ratio = static_cast<float>(before / gain);
    for (std::size_t k = 0; k < variances.size(); ++k) {
      const float unlearned = std::min(variances[k] / prior, 1.0F);
      const float factor = 1 / (1 - unlearned + (unlearned * ratio));
      variances[k] *= factor;
      weights.real()[k] *= std::min(factor, 1.0F);
      weights.imag()[k] *= std::min(factor, 1.0F);
    }
  }
}

void PartitionedKalman::rescale(std::size_t input, double factor, double target) {
  const auto scale = [](Reals& values, double by) {
    for (float& value : values) value = static_cast<float>(value * by);
  };
  const double gain = target / factor;
  paths_[input].gain *= gain * gain;
  for (Partition& partition : paths_[input].partitions) {
    scale(partition.weights.values, gain);
    scale(partition.variances, gain * gain);
  }
  if (input == 0) scale(noise_, target * target);
}

void PartitionedKalman::adopt(const PartitionedKalman& other) {
  for (std::size_t i = 0; i < paths_.size(); ++i) {
    for (std::size_t p = 0; p < geometry_.partitions; ++p) {
      paths_[i].partitions[p].weights = other.paths_[i].partitions[p].weights;
    }
  }
  errors_ = other.errors_;
  noise_ = other.noise_;
}

void PartitionedKalman::doubt(const PartitionedKalman& other) {
  for (std::size_t i = 0; i < paths_.size(); ++i) {
    for (std::size_t p = 0; p < geometry_.partitions; ++p) {
      Reals& own = paths_[i].partitions[p].variances;
      std::ranges::transform(own, other.paths_[i].partitions[p].variances, own.begin(),
                             [](float a, float b) { return std::max(a, b); });
    }
  }
}

void PartitionedKalman::read_taps(std::size_t input, const Bins* delay, std::span<float> taps,
                                  Fft& fft) {
  for (Partition* partition = paths_[input].partitions.data(); !taps.empty();) {
    std::array<Fft::Pair, Fft::at_once> pairs{};
    std::size_t count = 0;
    for (; count < pairs.size() && count * geometry_.block < taps.size(); ++count, ++partition) {
      if (delay) multiply(partition->weights, *delay, bins_[count]);
      pairs[count] = {taps_[count].data(), delay ? &bins_[count] : &partition->weights};
    }
    fft.inverse(std::span(pairs).first(count));
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t length = std::min(taps.size(), geometry_.block);
      std::copy_n(taps_[i].begin(), length, taps.begin());
      taps = taps.subspan(length);
    }
  }
}

void PartitionedKalman::write_taps(std::size_t input, std::span<const float> taps, Fft& fft) {
  for (Partition* partition = paths_[input].partitions.data(); !taps.empty();) {
    std::array<Fft::Pair, Fft::at_once> pairs{};
    std::size_t count = 0;
    for (; count < pairs.size() && !taps.empty(); ++count, ++partition) {
      const std::size_t length = std::min(taps.size(), geometry_.block);
      std::fill(std::copy_n(taps.begin(), length, taps_[count].begin()), taps_[count].end(), 0);
      taps = taps.subspan(length);
      pairs[count] = {taps_[count].data(), &partition->weights};
    }
    fft.forward(std::span(pairs).first(count));
  }
}

void PartitionedKalman::absorb(const Bins& delay) {
  for (Path& path : paths_) {
    for (Partition& partition : path.partitions)
      multiply(partition.weights, delay, partition.weights);
  }
}

void PartitionedKalman::shift(std::ptrdiff_t frames, std::span<float> taps, Fft& fft) {
  for (std::size_t i = 0; i < paths_.size(); ++i) {
    read_taps(i, nullptr, taps, fft);
    const std::ptrdiff_t lost = std::min(std::abs(frames), std::ssize(taps));
    std::ranges::fill(frames > 0 ? taps.first(lost) : taps.last(lost), 0);
    std::ranges::rotate(taps, frames > 0 ? taps.begin() + lost : taps.end() - lost);
    write_taps(i, taps, fft);
    // A short move leaves most of each partition where it was. After a long one, nothing is sure.
    if (std::cmp_greater(std::abs(frames), geometry_.block / 2)) {
      expect(i, std::exchange(paths_[i].gain, 0));
    }
  }
}

void PartitionedKalman::forget() {
  for (Path& path : paths_) {
    path.gain = 0;
    for (Partition& partition : path.partitions) {
      std::ranges::fill(partition.weights.values, 0);
      std::ranges::fill(partition.variances, 0);
    }
  }
  std::ranges::fill(noise_, 0);
}

void PartitionedKalman::state(Archive& archive) {
  for (std::size_t i = 0; i < paths_.size(); ++i) {
    archive.group("path" + std::to_string(i), [&, &path = paths_[i]] {
      archive("gain", path.gain);
      transfer(archive, "head", std::span(path.head).first(geometry_.block));
      for (std::size_t p = 0; p < geometry_.partitions; ++p) {
        transfer(archive, "weights" + std::to_string(p), path.partitions[p].weights.values);
        transfer(archive, "variances" + std::to_string(p), path.partitions[p].variances);
      }
    });
  }
  transfer(archive, "noise", noise_);
  transfer(archive, "errors", {errors(), geometry_.block});
  transfer(archive, "output", {output(), geometry_.block});
  archive.counter("turn", turn_, geometry_.partitions);
}

}  // namespace foreflow::dsp::echo
