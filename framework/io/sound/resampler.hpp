#pragma once

#include <memory>
#include <span>
#include <vector>

#include "framework/base/error.hpp"

struct soxr;

namespace foreflow::io {

/// Refuses two rates that are so far apart that converting would take unreasonable memory.
void check_resampling(double from, double to, std::size_t channels, const Location& where);

/// Converts a stream's rate. Missing samples count as silence.
class Resampler {
 public:
  Resampler(double from, double to, std::size_t channels);

  /// Takes frames from the front of `in`, and returns those that are ready. Call it until it
  /// returns none and `in` is empty. With `last`, it gives up the frames that it has held back.
  std::span<const double> convert(std::span<const double>& in, bool last);
  /// How many it holds back, at the new rate.
  [[nodiscard]] double held_frames() const;

 private:
  std::unique_ptr<soxr, void (*)(soxr*)> soxr_;
  std::size_t channels_;
  std::vector<double> in_;
  std::vector<double> out_;
};

/// Passes blocks to a consumer at another rate, or as they are if the two rates are equal.
class RateAdapter {
 public:
  RateAdapter(double from, double to, std::size_t channels) {
    if (from != to) resampler_ = std::make_unique<Resampler>(from, to, channels);
  }

  template <class Consume>
  void feed(std::span<const double> samples, bool last, Consume consume) {
    if (!resampler_) return consume(samples);
    while (true) {
      const std::span<const double> ready = resampler_->convert(samples, last);
      if (ready.empty() && samples.empty()) return;
      consume(ready);
    }
  }

  [[nodiscard]] double held_frames() const { return resampler_ ? resampler_->held_frames() : 0; }

 private:
  std::unique_ptr<Resampler> resampler_;
};

}  // namespace foreflow::io
