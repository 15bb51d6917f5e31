#include <algorithm>
#include <array>
#include <sstream>

#include "framework/io/sound/sndfile_handle.hpp"
#include "framework/io/sound/wav_reader.hpp"
#include "framework/node/port.hpp"

namespace foreflow::io {
namespace {

class SndfileReader final : public FrameReader {
 public:
  SndfileReader(const Descriptor& descriptor, std::string name) : name_(std::move(name)) {
    SF_INFO info{};
    std::string problem;
    file_ = open_sndfile(descriptor.get(), SFM_READ, info, problem);
    if (!file_) {
      refuse({name_}, "cannot read this as sound: {} Use WAV, FLAC, Ogg, MP3 or AIFF.", problem);
    }
    channels = static_cast<std::size_t>(info.channels);
    rate = info.samplerate;
    if (info.frames != SF_COUNT_MAX) frames = info.frames;
    // An Ogg file without its last page has no length.
    truncated_ = !frames || log_says_truncated();
  }

  std::optional<std::size_t> read(std::span<double> samples) override {
    const auto wanted = static_cast<sf_count_t>(samples.size() / channels);
    const auto count =
        static_cast<std::size_t>(sf_readf_double(file_.get(), samples.data(), wanted));
    std::ranges::transform(samples.first(count * channels), samples.begin(), admit);
    delivered_ += count;
    if (sf_error(file_.get()) != SF_ERR_NO_ERROR || (count == 0 && delivered_ < frames)) {
      truncated_ = true;
    }
    return count;
  }

  [[nodiscard]] std::string warning() const override {
    if (!truncated_) return "";
    return fmt::format("'{}' is truncated or damaged; {} frames were read", name_, delivered_);
  }

 private:
  /// For chunked formats, libsndfile shortens the length and says so only in its log.
  [[nodiscard]] bool log_says_truncated() const {
    std::array<char, 8192> log{};
    sf_command(file_.get(), SFC_GET_LOG_INFO, log.data(), log.size());
    std::istringstream lines(log.data());
    for (std::string line; std::getline(lines, line);) {
      const auto has = [&](const char* text) { return line.find(text) != std::string::npos; };
      if (has("(should be") && (line.starts_with("data") || has("SSND") || has("Data Size"))) {
        return true;
      }
    }
    return false;
  }

  std::string name_;
  SndfileHandle file_{nullptr, sf_close};
  std::size_t delivered_ = 0;
  bool truncated_ = false;
};

class OneChannel final : public FrameReader {
 public:
  OneChannel(std::unique_ptr<FrameReader> all, std::size_t channel)
      : all_(std::move(all)),
        channel_(channel),
        buffer_(std::max<std::size_t>(all_->channels, 1 << 14)) {
    rate = all_->rate;
    frames = all_->frames;
    piped = all_->piped;
  }

  std::optional<std::size_t> read(std::span<double> samples) override {
    const std::size_t width = all_->channels;
    const auto count =
        all_->read({buffer_.data(), std::min(samples.size(), buffer_.size() / width) * width});
    for (std::size_t n = 0; n < count.value_or(0); ++n) {
      samples[n] = buffer_[(n * width) + channel_];
    }
    return count;
  }

  [[nodiscard]] std::string warning() const override { return all_->warning(); }

 private:
  std::unique_ptr<FrameReader> all_;
  std::size_t channel_;
  std::vector<double> buffer_;
};

}  // namespace

std::unique_ptr<FrameReader> open_audio(const std::string& path, const Location& named_at) {
  ByteSource bytes(path, named_at);
  if (!bytes.require(1)) refuse({bytes.name()}, "this is empty, so it is not a sound file");
  if (auto wav = open_plain_wav(bytes)) return wav;
  return std::make_unique<SndfileReader>(bytes.whole_file(), bytes.name());
}

std::unique_ptr<FrameReader> one_channel(std::unique_ptr<FrameReader> reader, std::size_t channel) {
  return std::make_unique<OneChannel>(std::move(reader), channel);
}

}  // namespace foreflow::io
