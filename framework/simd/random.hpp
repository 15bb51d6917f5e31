#pragma once

#include <cstdint>
#include <random>
#include <vector>

namespace foreflow::dsp {

/// Gaussian numbers of deviation 1 that are the same for one seed on every machine.
class GaussianNoise {
 public:
  explicit GaussianNoise(std::uint64_t seed = 0) : bits_(seed) {}
  double operator()();

 private:
  std::mt19937_64 bits_;
};

std::vector<double> normal_numbers(std::size_t count, double deviation, std::uint64_t seed);

}  // namespace foreflow::dsp
