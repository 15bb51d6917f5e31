#pragma once

#include <cstdint>
#include <vector>

namespace foreflow::dsp {

/// Gaussian numbers that are the same for one seed with every compiler.
std::vector<double> normal_numbers(std::size_t count, double deviation, std::uint64_t seed);

}  // namespace foreflow::dsp
