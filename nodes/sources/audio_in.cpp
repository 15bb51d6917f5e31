#include "framework/io/input_precision.hpp"
#include "framework/io/raw_format.hpp"
#include "framework/io/sound/resampler.hpp"
#include "framework/node/catalog.hpp"
#include "nodes/sources/reader_source.hpp"

namespace foreflow {
namespace {

class AudioIn final : public ReaderSource {
 public:
  void configure() override {
    reader_ = io::open_audio(path, path.where());
    io::input_precision(*context.environment).include(reader_->precision);
    if (channel > reader_->channels) {
      refuse(channel.where(), "'{}' has no channel {}; choose one from 1 to {}", *path, *channel,
             reader_->channels);
    }
    if (channel.given()) reader_ = io::one_channel(std::move(reader_), channel - 1);
    if (!rate.given()) return;
    io::check_resampling(reader_->rate, rate, reader_->channels, rate.where());
    reader_ = io::resampled(std::move(reader_), rate);
  }

 private:
  Number rate{this, "rate", "Resample to this many frames per second.", io::rate_rules};
  Count channel{this, "channel", "Keep only this channel, counted from 1.", {.min = 1}};
};

const Registration<AudioIn> registration{
    "audio_in", "Sources", "Reads a sound file: WAV, FLAC, Ogg, MP3, AIFF and others."};

}  // namespace
}  // namespace foreflow
