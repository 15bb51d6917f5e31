#include "apps/web/recording/periodogram.hpp"

#include <algorithm>
#include <numeric>

namespace foreflow::web {
namespace {

/// Adds the samples' power, and returns the share of them that are not missing.
double add_power(std::span<const double> samples, std::span<double> power) {
  thread_local dsp::Spectrum usual(Periodogram::window);
  samples.size() == Periodogram::window ? usual.add_power(samples, power)
                                        : dsp::Spectrum(samples.size()).add_power(samples, power);
  const auto present = std::ranges::count_if(samples, [](double x) { return !std::isnan(x); });
  return static_cast<double>(present) / static_cast<double>(samples.size());
}

}  // namespace

void Periodogram::add(std::span<const double> samples) {
  windows_ += add_power(samples, power_);
}

Json Periodogram::json(std::span<const double> last, std::size_t fresh,
                       std::size_t most_points) const {
  constexpr std::size_t shortest = 16;
  if (last.size() < shortest) return nullptr;
  last = last.last(last.size() / 2 * 2);
  std::vector<double> power((last.size() / 2) + 1);
  const double weight = static_cast<double>(fresh) / hop;
  const double windows = windows_ + (weight * add_power(last, power));
  for (std::size_t k = 0; k < power.size(); ++k)
    power[k] = (power_[k] + (weight * power[k])) / windows;

  const std::size_t bins = (power.size() + most_points - 2) / most_points;  // to a point
  std::vector<double> decibels;
  for (std::size_t k = 1; k + bins <= power.size(); k += bins) {
    const double sum = std::accumulate(&power[k], &power[k] + bins, 0.0);
    decibels.push_back(10 * std::log10(sum / static_cast<double>(bins)));
  }
  return {{"window", last.size()}, {"bins", bins}, {"decibels", packed(decibels)}};
}

}  // namespace foreflow::web
