#include "framework/node/elementwise.hpp"

namespace foreflow {

// Were it inline, the linker might keep a copy from a file whose loops are not vectorised.
std::size_t count_missing(std::span<const double> samples) {
  std::size_t total = 0;
  vectorised([&] {
    std::size_t count = 0;
    for (const double sample : samples) count += is_missing(sample) ? 1 : 0;
    total = count;
  });
  return total;
}

}  // namespace foreflow
