#include "framework/io/device/playback.hpp"

#include <algorithm>
#include <cmath>

namespace foreflow::io {
namespace {

/// Frames in each callback. A microphone's are no longer.
constexpr std::size_t period = 256;

std::size_t frames_in(double seconds, double rate) {
  return static_cast<std::size_t>(std::lround(seconds * rate));
}

}  // namespace

Playback::Playback(const Format& format, const std::atomic<bool>& give_up)
    : format_(format),
      give_up_(give_up),
      control_(period / std::min(format.rate, format.device_rate)),
      stream_(std::make_unique<SoundStream>(SoundStream::Format{
          format.device, Direction::output, format.device_channels, format.device_rate, period,
          frames_in(control_.capacity(), format.device_rate) + period})),
      adapter_(format.rate, stream_->rate(), format.channels) {
  buffer_.reserve(period * format.device_channels);
}

void Playback::play(std::span<const double> samples) {
  note_gap(has_played_);
  has_played_ = true;
  delay_ = std::max(stream_->time_queued(), 0.0) + stream_->output_latency() +
           (adapter_.held_frames() / stream_->rate());
  convert_and_send(samples, false);
}

void Playback::follow(std::span<const double> samples) {
  if (!follower_) {
    follower_ = std::make_unique<LiveResampler>(format_.rate, stream_->rate(), format_.channels);
  }
  stream_->check_device();
  while (!samples.empty()) {
    const std::size_t count = std::min(samples.size(), period * format_.channels);
    follow_piece(samples.first(count));
    samples = samples.subspan(count);
  }
}

void Playback::follow_piece(std::span<const double> samples) {
  const std::size_t frames = samples.size() / format_.channels;
  const bool counts = control_.has_started();
  const bool ran_dry = note_gap(counts) || !std::exchange(has_played_, true);
  const double queued = stream_->time_queued();
  const PlayoutControl::Step step =
      control_.step(static_cast<double>(frames) / format_.rate, queued, ran_dry);
  const std::size_t skipped = std::min(frames_in(step.skip, format_.rate), frames);
  if (counts) {
    skipped_frames_ += skipped;
    gap_frames_ += frames_in(step.silence, format_.rate);
  }
  delay_ = queued + step.silence + stream_->output_latency() + follower_->delay();
  send_silence(step.silence);
  send(follower_->convert(samples.subspan(skipped * format_.channels), step.stretch));
}

void Playback::close() {
  if (stream_ && !give_up_) {
    if (follower_) send(follower_->flush());
    convert_and_send({}, true);
    // Sound servers drop what they still hold when a stream closes.
    send_silence(control_.capacity() + 0.35);
  }
  stream_.reset();
}

void Playback::report(Report& report) const {
  report.gauges["delay_ms"] = 1000 * delay_;
  report.gauges["gaps"] = static_cast<double>(gaps_);
  report.gauges["gap_frames"] = static_cast<double>(gap_frames_);
  report.gauges["skipped_frames"] = static_cast<double>(skipped_frames_);
  clipper_.add_warning(report.warnings);
  if (gaps_ > 0) {
    report.warnings.push_back(
        fmt::format("the sound came too late, and left {} {} of {} frames in all", gaps_,
                    gaps_ == 1 ? "gap" : "gaps", gap_frames_));
  }
  if (skipped_frames_ > 0) {
    report.warnings.push_back(
        fmt::format("{} frames were skipped, to catch up with the microphone", skipped_frames_));
  }
}

bool Playback::note_gap(bool counts) {
  const std::size_t missed = stream_->take_missed_frames();
  if (missed > 0 && counts) {
    ++gaps_;
    gap_frames_ += frames_in(static_cast<double>(missed) / stream_->rate(), format_.rate);
  }
  return missed > 0;
}

void Playback::convert_and_send(std::span<const double> samples, bool last) {
  adapter_.feed(samples, last, [this](std::span<const double> converted) { send(converted); });
}

template <class Sample>
void Playback::send(std::span<const Sample> samples) {
  for (const double sample : samples) {
    buffer_.insert(buffer_.end(), format_.device_channels / format_.channels,
                   static_cast<float>(clipper_(sample)));
    if (buffer_.size() == period * format_.device_channels) flush_buffer();
  }
  flush_buffer();
}

void Playback::send_silence(double seconds) {
  for (std::size_t frames = frames_in(seconds, stream_->rate()); frames > 0;) {
    const std::size_t count = std::min(frames, period);
    buffer_.assign(count * format_.device_channels, 0);
    flush_buffer();
    frames -= count;
  }
}

void Playback::flush_buffer() {
  for (std::span<const float> rest = buffer_; !rest.empty() && !give_up_;) {
    rest = rest.subspan(stream_->write(rest) * format_.device_channels);
  }
  buffer_.clear();
}

}  // namespace foreflow::io
