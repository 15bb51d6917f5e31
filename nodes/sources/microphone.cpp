#include "framework/io/device/sound_stream.hpp"
#include "framework/io/frame_reader.hpp"
#include "framework/io/peak_meter.hpp"
#include "framework/io/sound/resampler.hpp"
#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

/// Ends when the run is stopped and the queue is empty.
class Capture final : public io::FrameReader {
 public:
  Capture(io::SoundStream& stream, const std::atomic<bool>& stopping)
      : stream_(stream), stopping_(stopping) {}

  std::optional<std::size_t> read(std::span<double> samples) override {
    if (stopping_) {
      stream_.stop_capturing();
      if (stream_.queued_frames() == 0) return 0;
    }
    const std::size_t count = stream_.read(samples);
    return count > 0 ? std::optional(count) : std::nullopt;
  }

 private:
  io::SoundStream& stream_;
  const std::atomic<bool>& stopping_;
};

class Microphone final : public Source {
 public:
  void configure() override {
    device_ = io::find_device(device, io::Direction::input, channels, device.where());
    device_rate_ = io::usable_rate(device_, io::Direction::input, channels, rate);
    io::check_resampling(device_rate_, rate, channels, rate.where());
  }

  void start() override {
    const std::size_t period = std::clamp<std::size_t>(context.environment->block, 16, 256);
    const auto capacity = std::max(2 * period, static_cast<std::size_t>(buffer * device_rate_));
    stream_ = std::make_unique<io::SoundStream>(io::SoundStream::Format{
        device_, io::Direction::input, channels, device_rate_, period, capacity});
    reader_ = std::make_unique<Capture>(*stream_, context.environment->stopping);
    reader_->channels = channels;
    reader_->rate = device_rate_;
    reader_ = io::resampled(std::move(reader_), rate);
  }

  std::optional<std::size_t> read(std::span<double> samples) override {
    const auto count = reader_->read(samples);
    const std::size_t frames = count.value_or(0);
    meter_.add(samples.first(frames * channels), static_cast<double>(frames) / rate);
    dropped_ = stream_->dropped_frames();
    return count;
  }

  void finish() override {
    reader_.reset();
    stream_.reset();
  }

  void report(Report& report) override {
    meter_.report(report);
    report.dropped_frames = dropped_;
    if (dropped_ == 0) return;
    report.warnings.push_back(fmt::format(
        "{} frames were dropped, because the graph or the machine fell behind", dropped_));
  }

  [[nodiscard]] double own_rate() const override { return rate; }
  [[nodiscard]] Supply supply() const override { return Supply::live; }
  [[nodiscard]] std::optional<Clock::time_point> arrival() const override {
    return stream_->arrival();
  }
  [[nodiscard]] Demand demand() const override {
    return {5, buffer * device_rate_ * static_cast<double>(channels)};
  }

 private:
  Output out{this, "out", "The samples; full scale is 1.", [this] { return *channels; }};
  Text device{
      this, "device",
      "An index or (part of) a name from `foreflow devices`. By default, the system's choice."};
  Number rate{this,
              "rate",
              "Frames per second; resampled if the device cannot work at it.",
              {.preset = "16000", .min = 200, .max = 1e6}};
  Count channels{this, "channels", "How many to capture.", {.preset = "1", .min = 1, .max = 256}};
  Number buffer{this,
                "buffer",
                "Seconds that the graph may fall behind before frames are dropped.",
                {.preset = "1", .max = 60, .positive = true}};
  io::SoundDevice device_;
  double device_rate_ = 0;
  std::unique_ptr<io::SoundStream> stream_;
  std::unique_ptr<io::FrameReader> reader_;
  io::PeakMeter meter_;
  std::size_t dropped_ = 0;
};

const Registration<Microphone> registration{"microphone", "Sources",
                                            "Captures sound from a device."};

}  // namespace
}  // namespace foreflow
