#include "framework/learn/score.hpp"

#include <algorithm>
#include <cmath>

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
  if (other.count == 0) return *this;
  const double gap = other.mean - mean;
  const double share = other.count / (count + other.count);
  return {count + other.count, mean + (gap * share),
          deviations + other.deviations + (gap * gap * count * share)};
}

double Score::Moments::energy(Power power) const {
  return power == Power::variance ? deviations : deviations + (count * mean * mean);
}

Score::Moments Score::Sums::moments(double count) const {
  if (count == 0) return {};
  return {count, origin + (sum / count), std::max(squares - (sum * sum / count), 0.0)};
}

Score::Score(std::size_t channels, double rate, Power signal, Power error)
    : signal_(signal), error_(error), channels_(channels) {
  const double frames = std::floor(rate / 50);
  segment_frames_ = frames >= least_segment_frames ? static_cast<std::size_t>(frames) : 256;
  if (frames >= least_segment_frames) bins_.resize(counted_bins + 1);
}

void Score::add(const double* targets, const double* estimates, std::size_t frames) {
  const std::size_t width = channels_.size();
  for (std::size_t begin = 0; begin < frames;) {
    const std::size_t end = std::min(frames, begin + segment_frames_ - filled_);
    for (std::size_t c = 0; c < width; ++c) {
      Segment segment = channels_[c].segment;  // in registers
      for (std::size_t i = (begin * width) + c; i < end * width; i += width) {
        const double error = targets[i] - estimates[i];
        if (std::isnan(error)) [[unlikely]] {
          ++missing_;
          continue;
        }
        if (segment.count == 0) [[unlikely]] {
          segment = {0, {targets[i]}, {error}};
        }
        ++segment.count;
        segment.target.add(targets[i]);
        segment.error.add(error);
      }
      channels_[c].segment = segment;
    }
    filled_ += end - begin;
    begin = end;
    if (filled_ == segment_frames_) close_segment();
  }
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
