#include "framework/io/device/playback.hpp"
#include "framework/io/sound/resampler.hpp"
#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

class Speaker final : public Sink {
 public:
  void check() const override {
    if (context.rate == 0) {
      refuse(context.where, "a speaker needs a sample rate; give the source a 'rate'");
    }
    if (!channels.given() || in.width() == 1 || in.width() == channels) return;
    refuse(channels.where(), "'channels' is {} but 'in' has width {}; make them equal", *channels,
           in.width());
  }

  void prepare() override {
    channels.default_to(in.width());
    device_ = io::find_device(device, io::Direction::output, channels, device.where());
    device_rate_ =
        io::usable_rate(device_, io::Direction::output, channels, rate.default_to(context.rate));
    io::check_resampling(context.rate, device_rate_, in.width(), rate.where());
  }

  void start() override {
    microphones_ = context.environment->shared<io::RunningMicrophones>("");
    playback_ = std::make_unique<io::Playback>(
        io::Playback::Format{device_, channels, device_rate_, in.width(), context.rate},
        context.environment->failed);
  }

  void run(std::size_t frames) override {
    const std::span<const double> samples(in.data(), frames * in.width());
    if (microphones_->count > 0) {
      playback_->follow(samples);
    } else {
      playback_->play(samples);
    }
  }

  void finish() override {
    if (playback_) playback_->close();
  }

  void report(Report& report) override {
    if (playback_) playback_->report(report);
  }

 private:
  Input in{this, "in", "What to play; full scale is 1."};
  Text device{
      this, "device",
      "An index or (part of) a name from `foreflow devices`. By default, the system's choice."};
  Number rate{this, "rate", "Resample to this many frames per second.", {.min = 200, .max = 1e6}};
  Count channels{this,
                 "channels",
                 "Play a single channel on this many. By default, the width of `in`.",
                 {.min = 1, .max = 256}};
  io::SoundDevice device_;
  double device_rate_ = 0;
  std::shared_ptr<io::RunningMicrophones> microphones_;
  std::unique_ptr<io::Playback> playback_;
};

const Registration<Speaker> registration{"speaker", "Sinks", "Plays sound on a device."};

}  // namespace
}  // namespace foreflow
