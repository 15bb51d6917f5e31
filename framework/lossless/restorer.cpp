#include "framework/lossless/restorer.hpp"

#include "framework/base/text.hpp"
#include "framework/io/sound/audio_writer.hpp"

namespace foreflow::lossless {
namespace {

class Verbatim final : public Restorer {
 public:
  explicit Verbatim(OutputFile& file) : file_(file) {}
  void put_other(std::string_view bytes) override { file_.write(bytes); }
  void put_frames(std::string_view bytes) override { file_.write(bytes); }

 private:
  OutputFile& file_;
};

class Converted final : public Restorer {
 public:
  Converted(OutputFile& file, const io::AudioFormat& wanted, const PcmFormat& format)
      : format_(format), writer_(io::make_audio_writer(file, wanted, block)) {}

  void put_frames(std::string_view bytes) override {
    const std::size_t step = block * format_.frame_bytes();
    for (std::size_t at = 0; at < bytes.size(); at += step) {
      writer_->write(format_.samples_in(std::string(bytes.substr(at, step))));
    }
  }

  void close() override { writer_->close(); }

 private:
  static constexpr std::size_t block = 1024;

  PcmFormat format_;
  std::unique_ptr<io::AudioWriter> writer_;
};

class InMemory final : public Restorer {
 public:
  InMemory(Sound& sound, const PcmFormat& format) : samples_(sound.samples), format_(format) {
    sound = {{}, format.channels, format.rate, format.bits()};
  }

  void put_frames(std::string_view bytes) override {
    const auto more = format_.integers_of(format_.samples_in(std::string(bytes)));
    samples_.insert(samples_.end(), more.begin(), more.end());
  }

 private:
  std::vector<std::int32_t>& samples_;
  PcmFormat format_;
};

/// A name that is no other kind of sound file, such as "take.wav.orig", gets WAV.
std::string extension_of(const std::string& path) {
  std::string extension = lower_case(std::filesystem::path(path).extension().string());
  if (extension == ".aif" || extension == ".aifc") return ".aiff";
  for (const char* other :
       {".aiff", ".au", ".flac", ".caf", ".w64", ".m4a", ".raw", ".pcm", ".csv", ".tsv", ".txt"}) {
    if (extension == other) return extension;
  }
  return io::is_lossy(extension) ? extension : ".wav";
}

}  // namespace

std::unique_ptr<Restorer> Restorer::into(JobOutput& output, const PcmFormat& format) {
  const std::string extension = extension_of(output.path());
  if (extension == ".wav" && format.origin != PcmFormat::Origin::other) {
    return std::make_unique<Verbatim>(output.file());
  }
  io::AudioFormat wanted{extension,
                         io::encoding_for(io::Precision::of(format.encoding()), extension),
                         format.channels, static_cast<double>(format.rate)};
  if (io::is_lossy(extension) || io::bytes_per_sample(wanted.encoding) < format.sample_bytes) {
    refuse({output.path()}, "a {} file cannot hold {}-bit samples without loss; write .wav",
           extension, format.bits());
  }
  io::check_format(wanted, {output.path()});
  if (extension == ".wav") wanted.encoding = format.encoding();  // It alone has 8 bits.
  return std::make_unique<Converted>(output.file(), wanted, format);
}

std::unique_ptr<Restorer> Restorer::into(Sound& sound, const PcmFormat& format) {
  return std::make_unique<InMemory>(sound, format);
}

}  // namespace foreflow::lossless
