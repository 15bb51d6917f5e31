#include "framework/base/text.hpp"
#include "framework/io/file_sink.hpp"
#include "framework/io/input_precision.hpp"
#include "framework/io/sound/audio_writer.hpp"
#include "framework/io/sound/resampler.hpp"
#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

class AudioOut final : public FileSink {
 public:
  void check() const override {
    if (context.rate == 0 && !rate.given()) {
      refuse(context.where,
             "a sound file needs a sample rate; give the source or this node a 'rate'");
    }
    io::check_format(audio_format(), path.where());
    io::check_resampling(graph_rate(), audio_format().rate, in.width(), rate.where());
  }

  void prepare() override {
    precision_ = io::input_precision(*context.environment);
    depth_is_a_guess_ =
        !format.given() && precision_.bits == 0 && !io::is_lossy(audio_format().extension);
  }

  void begin() override {
    const io::AudioFormat wanted = audio_format();
    adapter_ = std::make_unique<io::RateAdapter>(graph_rate(), wanted.rate, in.width());
    writer_ = io::make_audio_writer(file(), wanted, context.environment->block);
  }

  void write(std::span<const double> samples) override { convert(samples, false); }

  void end() override {
    convert({}, true);
    writer_->close();
  }

  void report(Report& report) override {
    if (writer_) writer_->clipper().add_warning(report.warnings);
    constexpr double eight_steps = 0x1p-12;
    if (peak_ == 0 || peak_ >= eight_steps) return;
    report.warnings.push_back(fmt::format(
        "the sound peaks at {:.2g}, so 16 bits keep little of it; set 'format' to s24 or f32",
        peak_));
  }

 private:
  [[nodiscard]] double graph_rate() const { return context.rate > 0 ? context.rate : *rate; }

  [[nodiscard]] io::AudioFormat audio_format() const {
    const std::string extension = lower_case(std::filesystem::path(*path).extension().string());
    const io::Encoding encoding =
        format.given() ? io::encoding_named(*format) : io::encoding_for(precision_, extension);
    return {extension.empty() ? ".wav" : extension, encoding, in.width(),
            rate.given() ? *rate : context.rate};
  }

  void convert(std::span<const double> samples, bool last) {
    if (depth_is_a_guess_) {
      for (const double sample : samples) peak_ = std::max(peak_, std::abs(sample));
    }
    adapter_->feed(samples, last, [this](std::span<const double> ready) { writer_->write(ready); });
  }

  Number rate{this, "rate", "Resample to this many frames per second.", {.min = 1, .max = 1e8}};
  Choice format{
      this,
      "format",
      "The samples of an uncompressed or FLAC file. If it is not given, finer sound input "
      "raises it. Floats are not clipped.",
      {"s16", "s24", "s32", "f32", "f64"}};
  io::Precision precision_;
  bool depth_is_a_guess_ = false;
  double peak_ = 0;
  std::unique_ptr<io::RateAdapter> adapter_;
  std::unique_ptr<io::AudioWriter> writer_;
};

const Registration<AudioOut> registration{"audio_out", "Sinks",
                                          "Writes a sound file, of the kind that its extension "
                                          "names: wav, flac, aiff, au, ogg, opus or mp3."};

}  // namespace
}  // namespace foreflow
