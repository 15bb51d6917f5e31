#include "framework/io/sound/live_resampler.hpp"

#include <samplerate.h>

#include <algorithm>

#include "framework/node/port.hpp"

namespace foreflow::io {

LiveResampler::LiveResampler(double from, double to, std::size_t channels)
    : state_(nullptr, src_delete),
      from_(from),
      ratio_(to / from),
      channels_(channels),
      in_(most_frames * channels),
      // There is room for any stretch, and for what was held back.
      out_(static_cast<std::size_t>(2 * most_frames * std::max(ratio_, 1.0)) * channels) {
  int error = 0;
  state_.reset(src_new(SRC_SINC_MEDIUM_QUALITY, static_cast<int>(channels), &error));
  if (!state_) fail("cannot resample {} channels live: {}", channels, src_strerror(error));
}

std::span<const float> LiveResampler::convert(std::span<const double> samples, double stretch) {
  std::ranges::transform(samples, in_.begin(), [](double sample) {
    constexpr double far_beyond_full_scale = 1e30;
    if (is_missing(sample)) return 0.0F;
    return static_cast<float>(std::clamp(sample, -far_beyond_full_scale, far_beyond_full_scale));
  });
  return process(samples.size() / channels_, stretch, false);
}

std::span<const float> LiveResampler::flush() {
  return process(0, 1, true);
}

std::span<const float> LiveResampler::process(std::size_t frames, double stretch, bool last) {
  constexpr double most_ratio = 256;
  SRC_DATA data{};
  data.data_in = in_.data();
  data.input_frames = static_cast<long>(frames);
  data.data_out = out_.data();
  data.output_frames = static_cast<long>(out_.size() / channels_);
  data.end_of_input = last ? 1 : 0;
  data.src_ratio = std::clamp(ratio_ * stretch, 1 / most_ratio, most_ratio);
  src_set_ratio(state_.get(), data.src_ratio);
  if (const int error = src_process(state_.get(), &data)) {
    fail("cannot convert the sample rate: {}", src_strerror(error));
  }
  held_frames_ += static_cast<double>(data.input_frames_used) -
                  (static_cast<double>(data.output_frames_gen) / data.src_ratio);
  return {out_.data(), static_cast<std::size_t>(data.output_frames_gen) * channels_};
}

}  // namespace foreflow::io
