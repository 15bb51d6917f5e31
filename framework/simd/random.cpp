#include "framework/simd/random.hpp"

#include <boost/random/normal_distribution.hpp>
#include <random>

namespace foreflow::dsp {

std::vector<double> normal_numbers(std::size_t count, double deviation, std::uint64_t seed) {
  std::mt19937_64 engine(seed);
  boost::random::normal_distribution<double> normal(0, deviation);
  std::vector<double> numbers(count);
  for (double& number : numbers) number = normal(engine);
  return numbers;
}

}  // namespace foreflow::dsp
