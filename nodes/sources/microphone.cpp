#include "framework/io/device/sound_stream.hpp"
#include "framework/io/peak_meter.hpp"
#include "framework/io/sound/live_resampler.hpp"
#include "framework/io/sound/resampler.hpp"
#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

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
    if (stream_->rate() != rate) {
      resampler_ = std::make_unique<io::LiveResampler>(stream_->rate(), rate, channels);
      captured_.resize(io::LiveResampler::most_frames * channels);
    }
    running_ = context.environment->shared<io::RunningMicrophones>("");
    ++running_->count;
  }

  std::optional<std::size_t> read(std::span<double> samples) override {
    const auto count = resampler_ ? capture_resampled(samples) : capture(samples);
    const std::size_t frames = count.value_or(0);
    meter_.add(samples.first(frames * channels), static_cast<double>(frames) / rate);
    dropped_ = stream_->dropped_frames();
    return count;
  }

  void finish() override {
    if (running_) --std::exchange(running_, nullptr)->count;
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
    return stream_->arrival() - held_back_;
  }
  [[nodiscard]] Demand demand() const override {
    return {5, buffer * device_rate_ * static_cast<double>(channels)};
  }

 private:
  /// Ends when the run is stopped and the queue is empty.
  std::optional<std::size_t> capture(std::span<double> samples) {
    if (context.environment->stopping) {
      stream_->stop_capturing();
      if (stream_->queued_frames() == 0) return 0;
    }
    const std::size_t count = stream_->read(samples);
    return count > 0 ? std::optional(count) : std::nullopt;
  }

  std::optional<std::size_t> capture_resampled(std::span<double> samples) {
    while (resampled_.empty()) {
      const auto count = capture(captured_);
      if (!count) return std::nullopt;
      held_back_ = std::chrono::duration_cast<Clock::duration>(
          std::chrono::duration<double>(resampler_->delay()));
      resampled_ = *count == 0 ? resampler_->flush()
                               : resampler_->convert(std::span(captured_).first(*count * channels));
      if (*count == 0) break;
    }
    const std::size_t count = std::min(resampled_.size(), samples.size());
    std::copy_n(resampled_.begin(), count, samples.begin());
    resampled_ = resampled_.subspan(count);
    return count / channels;
  }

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
  std::shared_ptr<io::RunningMicrophones> running_;
  std::unique_ptr<io::LiveResampler> resampler_;
  std::vector<double> captured_;
  std::span<const float> resampled_;
  Clock::duration held_back_{};  ///< by the resampler
  io::PeakMeter meter_;
  std::size_t dropped_ = 0;
};

const Registration<Microphone> registration{"microphone", "Sources",
                                            "Captures sound from a device."};

}  // namespace
}  // namespace foreflow
