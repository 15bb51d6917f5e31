#include "framework/io/device/sound_stream.hpp"

#include <portaudio.h>
#include <sys/eventfd.h>

#include <boost/lockfree/spsc_queue.hpp>
#include <future>
#include <thread>

#include "framework/base/descriptor.hpp"
#include "framework/base/text.hpp"
#include "framework/io/device/loss_clock.hpp"

namespace foreflow::io {

/// What the callback touches. It outlives the `SoundStream` if closing the stream hangs.
struct SoundStream::Shared {
  struct Stamp {
    std::size_t end;  ///< the count of frames queued by then
    Clock::time_point time;
  };

  explicit Shared(const Format& wanted)
      : format(wanted),
        samples(wanted.capacity * wanted.channels),
        stamps((wanted.capacity / wanted.period) + 2) {}

  std::size_t frames_lost(Clock::time_point now, std::size_t frames, bool reported) {
    if (last_call.load() == Clock::time_point()) return 0;
    const double seconds =
        losses.lost(std::chrono::duration<double>(now - last_call.load()).count(),
                    static_cast<double>(frames) / format.rate, reported);
    return std::max<std::size_t>(static_cast<std::size_t>(seconds * format.rate), reported ? 1 : 0);
  }

  void capture(const float* in, std::size_t frames, Clock::time_point now) {
    if (samples.write_available() < frames * format.channels) {
      dropped += frames;
      return;
    }
    frames_queued += frames;
    stamps.push({frames_queued, now});
    samples.push(in, frames * format.channels);
  }

  void play(float* out, std::size_t frames) {
    const std::size_t count = frames * format.channels;
    const std::size_t taken = samples.pop(out, count);
    std::fill(out + taken, out + count, 0.0F);
    missed += (count - taken) / format.channels;
  }

  static int callback(const void* in, void* out, unsigned long frames,
                      const PaStreamCallbackTimeInfo* /*time*/, PaStreamCallbackFlags flags,
                      void* self) {
    auto& shared = *static_cast<Shared*>(self);
    const Clock::time_point now = Clock::now();
    if (out) {
      shared.missed += shared.frames_lost(now, frames, (flags & paOutputUnderflow) != 0);
      shared.play(static_cast<float*>(out), frames);
    } else if (shared.capturing) {
      shared.dropped += shared.frames_lost(now, frames, (flags & paInputOverflow) != 0);
      shared.capture(static_cast<const float*>(in), frames, now);
    }
    shared.last_call = now;
    eventfd_write(shared.called.get(), 1);
    return paContinue;
  }

  Format format;
  boost::lockfree::spsc_queue<float> samples;
  boost::lockfree::spsc_queue<Stamp> stamps;
  Descriptor called{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
  std::atomic<std::size_t> dropped = 0;
  std::atomic<std::size_t> missed = 0;
  std::atomic<bool> capturing = true;
  std::size_t frames_queued = 0;
  std::atomic<Clock::time_point> last_call;
  LossClock losses;
};

SoundStream::SoundStream(const Format& format) : shared_(std::make_shared<Shared>(format)) {
  // The device's own buffer rides out late callbacks. It does not delay capture.
  const bool input = format.direction == Direction::input;
  const double buffer = input ? 0.1 : 0.05;
  const PaStreamParameters parameters{format.device.index, static_cast<int>(format.channels),
                                      paFloat32, buffer, nullptr};
  const Hush hush;
  PaError error =
      Pa_OpenStream(&stream_, input ? &parameters : nullptr, input ? nullptr : &parameters,
                    format.rate, format.period, paDitherOff, Shared::callback, shared_.get());
  if (error == paNoError) {
    const PaStreamInfo& info = *Pa_GetStreamInfo(stream_);
    rate_ = info.sampleRate;
    output_latency_ = info.outputLatency;
    // A sound server may keep a microphone's frames through any stall, but a speaker runs dry.
    if (!input) shared_->losses = LossClock(2 * std::max(output_latency_, buffer));
    error = Pa_StartStream(stream_);
    if (error != paNoError) Pa_CloseStream(stream_);
  }
  if (error != paNoError) {
    fail("cannot open the device {}: {}", quote(format.device.name), Pa_GetErrorText(error));
  }
}

SoundStream::~SoundStream() {
  std::promise<void> closing;
  const std::future<void> closed = closing.get_future();
  std::thread closer([stream = stream_, shared = shared_, closing = std::move(closing)]() mutable {
    Pa_CloseStream(stream);
    closing.set_value();
  });
  if (closed.wait_for(std::chrono::milliseconds(500)) == std::future_status::ready) {
    closer.join();
  } else {
    closer.detach();
  }
}

void SoundStream::await_callback(int milliseconds) {
  // Waits are counted, not timed, so that suspending this process does not look like a lost device.
  constexpr int most_silent_waits = 2000 / patience_ms;
  eventfd_t calls = 0;
  if (ready(shared_->called.get(), POLLIN, milliseconds) &&
      eventfd_read(shared_->called.get(), &calls) == 0) {
    silent_waits_ = 0;
  } else if (++silent_waits_ > most_silent_waits || Pa_IsStreamActive(stream_) != 1) {
    fail("the device {} has stopped; it was unplugged, or the sound server died or froze",
         quote(shared_->format.device.name));
  }
}

std::size_t SoundStream::read(std::span<double> samples) {
  if (queued_frames() == 0) await_callback(patience_ms);
  const std::size_t channels = shared_->format.channels;
  const std::size_t frames = std::min(queued_frames(), samples.size() / channels);
  for (double& sample : samples.first(frames * channels)) shared_->samples.pop(sample);
  auto& stamps = shared_->stamps;
  if (frames > 0 && stamps.read_available() > 0) arrival_ = stamps.front().time;
  frames_read_ += frames;
  while (stamps.read_available() > 0 && stamps.front().end <= frames_read_) stamps.pop();
  return frames;
}

std::size_t SoundStream::write(std::span<const float> samples) {
  const std::size_t channels = shared_->format.channels;
  if (shared_->samples.write_available() < channels) await_callback(patience_ms);
  const std::size_t frames =
      std::min(shared_->samples.write_available(), samples.size()) / channels;
  shared_->samples.push(samples.data(), frames * channels);
  return frames;
}

void SoundStream::check_device() {
  const Clock::time_point now = Clock::now();
  if (now - last_check_ < std::chrono::milliseconds(patience_ms)) return;
  last_check_ = now;
  await_callback(0);
}

std::size_t SoundStream::take_missed_frames() {
  return shared_->missed.exchange(0);
}

double SoundStream::time_queued() const {
  Clock::time_point call;
  std::size_t frames = 0;
  do {  // until no callback comes between the two readings
    call = shared_->last_call;
    frames =
        shared_->format.capacity - (shared_->samples.write_available() / shared_->format.channels);
  } while (call != shared_->last_call.load());
  const double played = std::chrono::duration<double>(Clock::now() - call).count() * rate_;
  return (static_cast<double>(frames) -
          std::min(played, static_cast<double>(shared_->format.period))) /
         rate_;
}

void SoundStream::stop_capturing() {
  shared_->capturing = false;
}

std::size_t SoundStream::queued_frames() const {
  return shared_->samples.read_available() / shared_->format.channels;
}

std::size_t SoundStream::dropped_frames() const {
  return shared_->dropped;
}

}  // namespace foreflow::io
