#include "framework/learn/score.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "framework/node/elementwise.hpp"
#include "framework/simd/elementary.hpp"

namespace foreflow::dsp {
namespace {

constexpr double least_segment_frames = 16;
constexpr long bins_per_db = 100;
constexpr long counted_bins = 40 * bins_per_db;
constexpr double lowest_db = -4000;  // below any double, so that levels are positive

double ratio_db(double signal, double error) {
  return signal > 0 && error > 0 ? 10 * std::log10(signal / error) : NAN;
}

}  // namespace

Score::Moments Score::Moments::operator+(const Moments& other) const {
  const double gap = other.mean - mean;
  const double share = other.count / std::max(count + other.count, 1.0);
  return {count + other.count, mean + (gap * share),
          deviations + other.deviations + (gap * gap * count * share)};
}

double Score::Moments::energy(Power power) const {
  return power == Power::variance ? deviations : deviations + (count * mean * mean);
}

Score::Moments Score::Sums::moments(double count) const {
  const double mean = sum / std::max(count, 1.0);
  return {count, origin + mean, std::max(squares - (sum * mean), 0.0)};
}

Score::Score(std::size_t channels, double rate, Power signal, Power error)
    : signal_(signal), error_(error), channels_(channels) {
  const double frames = std::floor(rate / 50);
  segment_frames_ = frames >= least_segment_frames ? static_cast<std::size_t>(frames) : 256;
  if (frames >= least_segment_frames) bins_.resize(counted_bins + 1);
}

/// Adds to one channel's segment, and calls `note(n, segment)` after each frame.
template <class Note>
void Score::extend(std::size_t channel, const double* targets, const double* estimates,
                   std::size_t frames, Note note) {
  Segment segment = channels_[channel].segment;  // in registers
  const double before = segment.count;
  for (std::size_t n = 0, i = channel, width = channels_.size(); n < frames; ++n, i += width) {
    if (const double error = targets[i] - estimates[i]; !std::isnan(error)) [[likely]] {
      if (segment.count == 0) [[unlikely]] {
        segment = {0, {targets[i]}, {error}};
      }
      ++segment.count;
      segment.target.add(targets[i]);
      segment.error.add(error);
    }
    note(n, segment);
  }
  missing_ += static_cast<double>(frames) - (segment.count - before);
  channels_[channel].segment = segment;
}

void Score::add(const double* targets, const double* estimates, std::size_t frames, double* gains) {
  const std::size_t width = channels_.size();
  for (std::size_t n = 0, count = 0; n < frames; n += count) {
    count = std::min({frames - n, segment_frames_ - filled_, gains ? batch : frames});
    if (gains) trace(targets + (n * width), estimates + (n * width), count, gains + n);
    for (std::size_t c = 0; !gains && c < width; ++c) {
      extend(c, targets + (n * width), estimates + (n * width), count, [](auto...) {});
    }
    filled_ += count;
    if (filled_ == segment_frames_) close_segment();
  }
}

/// The running sums are kept, so that the divisions and logarithms can go a vector at a time.
void Score::trace(const double* targets, const double* estimates, std::size_t frames,
                  double* gains) {
  std::array<double, batch> noise;
  std::array<std::array<double, batch>, 5> sums;
  std::fill_n(gains, frames, 0);
  std::fill_n(noise.begin(), frames, 0);
  for (std::size_t c = 0; c < channels_.size(); ++c) {
    extend(c, targets, estimates, frames, [&](std::size_t n, const Segment& now) {
      sums[0][n] = now.count;
      sums[1][n] = now.target.sum;
      sums[2][n] = now.target.squares;
      sums[3][n] = now.error.sum;
      sums[4][n] = now.error.squares;
    });
    const auto add_energies = [&](Moments earlier, double origin, std::size_t row, Power power,
                                  double* to) {
      vectorised([&sums, frames, earlier, origin, row, power, to] {
        for (std::size_t n = 0; n < frames; ++n) {
          const Sums segment{origin, sums[row][n], sums[row + 1][n]};
          to[n] += (earlier + segment.moments(sums[0][n])).energy(power);
        }
      });
    };
    const auto& [segment, target, error] = channels_[c];
    add_energies(target, segment.target.origin, 1, signal_, gains);
    add_energies(error, segment.error.origin, 3, error_, noise.data());
  }
  for (std::size_t n = 0; n < frames; ++n) gains[n] /= noise[n];
  to_decibels({gains, frames});
}

void Score::close_segment() {
  double count = 0;
  double signal = 0;
  double noise = 0;
  for (Channel& channel : channels_) {
    const Moments target = channel.segment.target.moments(channel.segment.count);
    const Moments error = channel.segment.error.moments(channel.segment.count);
    count += target.count / static_cast<double>(channels_.size());
    signal += target.energy(signal_);
    noise += error.energy(error_);
    channel = {{}, channel.target + target, channel.error + error};
  }
  filled_ = 0;
  if (bins_.empty() || count < least_segment_frames - 0.5 || !std::isnormal(signal / count)) return;
  // A perfect segment counts as 300 dB, about the precision of a double.
  record_segment(signal / count, ratio_db(signal, std::max(noise, 1e-30 * signal)));
}

void Score::record_segment(double power, double gain_db) {
  const auto level = static_cast<long>(((10 * std::log10(power)) - lowest_db) * bins_per_db);
  loudest_ = std::max(loudest_, level);
  if (level < loudest_ - counted_bins) return;
  Bin& bin = bins_[static_cast<std::size_t>(level) % bins_.size()];
  if (bin.level != level) bin = {level};
  ++bin.count;
  bin.total_db += gain_db;
}

double Score::gain_db() const {
  double signal = 0;
  double noise = 0;
  for (const auto& [segment, target, error] : channels_) {
    signal += (target + segment.target.moments(segment.count)).energy(signal_);
    noise += (error + segment.error.moments(segment.count)).energy(error_);
  }
  return ratio_db(signal, noise);
}

double Score::segmental_gain_db() const {
  double count = 0;
  double total = 0;
  for (const Bin& bin : bins_) {
    if (bin.level < loudest_ - counted_bins) continue;
    count += bin.count;
    total += bin.total_db;
  }
  return count > 0 ? total / count : NAN;
}

double Score::mean_squared_error() const {
  double energy = 0;
  for (const auto& [segment, target, error] : channels_) {
    energy += (error + segment.error.moments(segment.count)).energy(Power::mean_square);
  }
  return scored() > 0 ? energy / scored() : NAN;
}

double Score::scored() const {
  double count = 0;
  for (const Channel& channel : channels_) count += channel.target.count + channel.segment.count;
  return count;
}

bool Score::overflowed() const {
  return std::ranges::any_of(channels_, [](const Channel& channel) {
    const Segment& segment = channel.segment;
    return !std::isfinite(segment.target.squares + segment.error.squares +
                          channel.target.deviations + channel.error.deviations);
  });
}

}  // namespace foreflow::dsp
