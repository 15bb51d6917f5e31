#include "apps/jobs/train/loss.hpp"

#include <algorithm>
#include <cmath>

#include "framework/node/port.hpp"

namespace foreflow::jobs {
namespace {

constexpr std::size_t segment_frames = 160;  // 20 ms at 8 kHz
/// Of Student's t, which fits the errors of speech better than a Gaussian.
constexpr double degrees = 8;
constexpr double likelihood_share = 0.3;

struct Energies {
  double count = 0;
  double before = 0;
  double after = 0;
};

double left_of(const Lesson::Target& target, const Guess& guess) {
  return target.error - (target.unit * guess.correction);
}

/// Calls `visit(first frame, end, energies)` for each segment that has any error.
template <class Visit>
void for_each_segment(std::span<const Lesson::Target> targets, std::span<const Guess> guesses,
                      Visit visit) {
  for (std::size_t first = 0; first < targets.size(); first += segment_frames) {
    const std::size_t end = std::min(targets.size(), first + segment_frames);
    Energies energies;
    for (std::size_t n = first; n < end; ++n) {
      if (is_missing(targets[n].error)) continue;
      ++energies.count;
      energies.before += targets[n].error * targets[n].error;
      energies.after += left_of(targets[n], guesses[n]) * left_of(targets[n], guesses[n]);
    }
    if (std::isnormal(energies.before) && std::isnormal(energies.after))
      visit(first, end, energies);
  }
}

}  // namespace

double mean_power(std::span<const Lesson::Target> targets) {
  double energy = 0;
  for (const Lesson::Target& target : targets)
    energy += is_missing(target.error) ? 0 : target.error * target.error;
  return energy / static_cast<double>(targets.size());
}

void loss_slopes(std::span<const Lesson::Target> targets, std::span<const Guess> guesses,
                 double usual_power, std::span<Guess> slopes) {
  std::ranges::fill(slopes, Guess{0, 0});
  for_each_segment(
      targets, guesses, [&](std::size_t first, std::size_t end, const Energies& energies) {
        // Every segment counts alike in the segmental gain, and by its power in the plain one.
        const double loudness = std::min(energies.before / (energies.count * usual_power), 8.0);
        const double weight = (1 - likelihood_share) * energies.count * (1 + loudness) / 2;
        // The floor keeps a segment that could be predicted exactly from outweighing the rest.
        const double floored = energies.after + (0.01 * energies.before);
        for (std::size_t n = first; n < end; ++n) {
          if (is_missing(targets[n].error)) continue;
          const double left = left_of(targets[n], guesses[n]);
          const double deviation = guesses[n].deviation;
          const double surprise = std::clamp(left / targets[n].unit, -1e9, 1e9);
          const double spread = ((degrees - 2) * deviation * deviation) + (surprise * surprise);
          const double pull = likelihood_share * (degrees + 1) * surprise / spread;
          slopes[n] = {static_cast<float>(-pull - (weight * left * targets[n].unit / floored)),
                       static_cast<float>((likelihood_share - (pull * surprise)) / deviation)};
        }
      });
}

double added_gain(std::span<const Lesson::Target> targets, std::span<const Guess> guesses) {
  Energies whole;
  double segments = 0;
  double segmental = 0;
  // In digital silence, errors fade toward nothing, and their ratio means nothing.
  const double silence = 1e-6 * mean_power(targets);
  for_each_segment(targets, guesses,
                   [&](std::size_t /*first*/, std::size_t /*end*/, const Energies& energies) {
                     whole.before += energies.before;
                     whole.after += energies.after;
                     if (energies.before < silence * energies.count) return;
                     ++segments;
                     segmental += std::log10(energies.before / energies.after);
                   });
  return segments == 0 ? missing
                       : 5 * (std::log10(whole.before / whole.after) + (segmental / segments));
}

}  // namespace foreflow::jobs
