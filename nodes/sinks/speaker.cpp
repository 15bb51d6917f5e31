#include "framework/io/device/sound_stream.hpp"
#include "framework/io/encoding.hpp"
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
    adapter_ = std::make_unique<io::RateAdapter>(context.rate, device_rate_, in.width());
    samples_.reserve(std::max<std::size_t>(context.environment->block, 1024) * channels);
    stream_ = std::make_unique<io::SoundStream>(io::SoundStream::Format{
        device_, io::Direction::output, channels, device_rate_, 256, frames_in(0.15) + 512});
  }

  void run(std::size_t frames) override { play({in.data(), frames * in.width()}, false); }

  void finish() override {
    if (!context.environment->failed) {
      play({}, true);
      // Sound servers drop what they still hold when a stream closes.
      samples_.assign((frames_in(0.5) + 512) * channels, 0);
      send();
    }
    stream_.reset();
  }

  void report(Report& report) override { clipper_.add_warning(report.warnings); }

 private:
  [[nodiscard]] std::size_t frames_in(double seconds) const {
    return static_cast<std::size_t>(seconds * device_rate_);
  }

  void play(std::span<const double> block, bool last) {
    adapter_->feed(block, last, [this](std::span<const double> converted) {
      samples_.clear();
      for (const double sample : converted) {
        samples_.insert(samples_.end(), channels / in.width(),
                        static_cast<float>(clipper_(sample)));
      }
      send();
    });
  }

  void send() {
    for (std::span<const float> rest = samples_; !rest.empty() && !context.environment->failed;) {
      rest = rest.subspan(stream_->write(rest) * channels);
    }
  }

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
  std::unique_ptr<io::RateAdapter> adapter_;
  std::unique_ptr<io::SoundStream> stream_;
  std::vector<float> samples_;
  io::Clipper clipper_;
};

const Registration<Speaker> registration{"speaker", "Sinks", "Plays sound on a device."};

}  // namespace
}  // namespace foreflow
