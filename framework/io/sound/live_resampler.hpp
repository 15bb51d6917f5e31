#pragma once

#include <memory>
#include <span>
#include <vector>

struct SRC_STATE_tag;

namespace foreflow::io {

/// Converts a live stream's rate, by a ratio that may change. It holds back only half its filter,
/// 46 frames at the lower rate, where `Resampler` works in long blocks. It passes 90% of the band.
class LiveResampler {
 public:
  static constexpr std::size_t most_frames = 1024;

  LiveResampler(double from, double to, std::size_t channels);

  /// Takes up to `most_frames`, and makes them `stretch` times as long as the rates alone would.
  /// Missing samples count as silence. The result is valid until the next call.
  std::span<const float> convert(std::span<const double> samples, double stretch = 1);
  /// Gives up what it holds back, at the end of the stream.
  std::span<const float> flush();
  /// The seconds of sound that it has taken and not yet given.
  [[nodiscard]] double delay() const { return held_frames_ / from_; }

 private:
  std::span<const float> process(std::size_t frames, double stretch, bool last);

  std::unique_ptr<SRC_STATE_tag, SRC_STATE_tag* (*)(SRC_STATE_tag*)> state_;
  double from_;
  double ratio_;
  std::size_t channels_;
  std::vector<float> in_;
  std::vector<float> out_;
  double held_frames_ = 0;
};

}  // namespace foreflow::io
