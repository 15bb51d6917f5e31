#pragma once

#include "framework/io/device/playout_control.hpp"
#include "framework/io/device/sound_stream.hpp"
#include "framework/io/encoding.hpp"
#include "framework/io/sound/live_resampler.hpp"
#include "framework/io/sound/resampler.hpp"

namespace foreflow::io {

/// Brings a graph's frames to a speaker, and counts what went wrong on the way.
class Playback {
 public:
  struct Format {
    SoundDevice device;
    std::size_t device_channels;
    double device_rate;
    std::size_t channels;  ///< as many as the device's, or one to be played on all
    double rate;
  };

  /// The device is waited for until `give_up` is set.
  Playback(const Format& format, const std::atomic<bool>& give_up);

  /// Plays every frame, at the speaker's pace.
  void play(std::span<const double> samples);
  /// Plays frames that come at another device's pace. It keeps the delay short and does not wait.
  void follow(std::span<const double> samples);
  /// Plays what is left, and releases the device.
  void close();

  void report(Report& report) const;

 private:
  /// Returns whether the speaker has lacked sound since the last call.
  bool note_gap(bool counts);
  void follow_piece(std::span<const double> samples);
  void convert_and_send(std::span<const double> samples, bool last);
  template <class Sample>
  void send(std::span<const Sample> samples);
  void send_silence(double seconds);
  void flush_buffer();

  Format format_;
  const std::atomic<bool>& give_up_;
  PlayoutControl control_;
  std::unique_ptr<SoundStream> stream_;
  RateAdapter adapter_;
  std::unique_ptr<LiveResampler> follower_;
  std::vector<float> buffer_;
  Clipper clipper_;

  bool has_played_ = false;
  std::size_t gaps_ = 0;
  std::size_t gap_frames_ = 0;
  std::size_t skipped_frames_ = 0;
  double delay_ = 0;
};

}  // namespace foreflow::io
