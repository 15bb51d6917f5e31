#pragma once

#include <memory>
#include <optional>
#include <span>

#include "framework/io/device/sound_devices.hpp"
#include "framework/node/node.hpp"

namespace foreflow::io {

/// Shared through the `Environment`. While a microphone runs, its clock paces the graph.
struct RunningMicrophones {
  std::atomic<int> count = 0;
};

/// A running PortAudio stream. Its callback only moves frames through a lock-free queue.
/// Reading or writing fails once the device has been silent for two seconds.
class SoundStream {
 public:
  struct Format {
    SoundDevice device;
    Direction direction;
    std::size_t channels;
    double rate;
    std::size_t period;    ///< frames in each callback
    std::size_t capacity;  ///< frames in the queue
  };

  explicit SoundStream(const Format& format);
  SoundStream(const SoundStream&) = delete;
  SoundStream& operator=(const SoundStream&) = delete;
  /// Does not hang, even when the sound server is frozen.
  ~SoundStream();

  /// Takes captured frames. Returns 0 if none came within the usual patience.
  std::size_t read(std::span<double> samples);
  /// Queues as many frames as fit, waiting a little for room, and returns their count.
  std::size_t write(std::span<const float> samples);
  /// Fails as `write` does if the device has stopped, but does not wait.
  void check_device();
  /// How many frames of silence the speaker has had to play since the last call.
  std::size_t take_missed_frames();
  /// Makes the callback ignore what it captures from now on.
  void stop_capturing();

  /// The device's real rate, which may be a little off the one asked for.
  [[nodiscard]] double rate() const { return rate_; }
  /// Seconds from a speaker's callback until its frames are heard.
  [[nodiscard]] double output_latency() const { return output_latency_; }
  /// Seconds until a speaker's queue runs dry. Unlike the count of frames, it falls smoothly.
  [[nodiscard]] double time_queued() const;
  [[nodiscard]] std::size_t queued_frames() const;
  [[nodiscard]] std::size_t dropped_frames() const;
  /// When the callback saw the first frame of the last `read`.
  [[nodiscard]] Clock::time_point arrival() const { return arrival_; }

 private:
  struct Shared;
  void await_callback(int milliseconds);

  std::shared_ptr<Shared> shared_;
  void* stream_ = nullptr;
  double rate_ = 0;
  double output_latency_ = 0;
  Clock::time_point arrival_;
  Clock::time_point last_check_;
  std::size_t frames_read_ = 0;
  int silent_waits_ = 0;
};

}  // namespace foreflow::io
