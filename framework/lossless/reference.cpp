#include "framework/lossless/reference.hpp"

#include <algorithm>

namespace foreflow::lossless {
namespace {

constexpr std::size_t reach = Reference::most_shift;

/// They weigh the spectrum much as a coder does. There are `reach` zeros on either side.
std::vector<double> second_differences(std::span<const double> x) {
  std::vector<double> differences(x.size() + (2 * reach));
  for (std::size_t n = 2; n < x.size(); ++n) {
    differences[reach + n] = x[n] - (2 * x[n - 1]) + x[n - 2];
  }
  return differences;
}

/// The squared correlation at each shift from `-reach` on, judged by a few thousand frames.
std::vector<double> likenesses(std::span<const double> own, std::span<const double> other) {
  const std::size_t frames = own.size() - (2 * reach);
  const std::size_t stride = std::max<std::size_t>(frames / 4096, 16) | 1;
  std::vector<double> shared((2 * reach) + 1);
  std::vector<double> energies(shared.size());
  double energy = 0;
  for (std::size_t n = 0; n < frames; n += stride) {
    const double x = own[reach + n];
    energy += x * x;
    for (std::size_t s = 0; s < shared.size(); ++s) {
      shared[s] += x * other[n + s];
      energies[s] += other[n + s] * other[n + s];
    }
  }
  for (std::size_t s = 0; s < shared.size(); ++s) {
    if (shared[s] != 0) shared[s] *= shared[s] / (energy * energies[s]);
  }
  return shared;
}

}  // namespace

Reference best_reference(std::span<const double> samples,
                         const std::vector<std::span<const double>>& earlier) {
  Reference best;
  if (earlier.empty()) return best;
  double best_likeness = 0;
  const std::vector<double> own = second_differences(samples);
  for (std::size_t i = 0; i < earlier.size(); ++i) {
    const std::vector<double> like = likenesses(own, second_differences(earlier[i]));
    // A model finds a shift of a few frames by itself, and tones are alike at many shifts. So a
    // larger one must explain most of the channel, and far more than those.
    const double near = *std::max_element(&like[reach - 4], &like[reach + 5]);
    const auto peak = std::ranges::max_element(like);
    const bool shifted = *peak > 0.5 && 1 - *peak < (1 - near) / 2;
    if ((shifted ? *peak : near) <= best_likeness) continue;
    best_likeness = shifted ? *peak : near;
    best = {i + 1, shifted ? peak - like.begin() - Reference::most_shift : 0};
  }
  return best;
}

}  // namespace foreflow::lossless
