#include "framework/lossless/restorer.hpp"

#include "framework/base/text.hpp"
#include "framework/io/byte_order.hpp"
#include "framework/io/sound/audio_writer.hpp"
#include "framework/io/sound_signature.hpp"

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

/// Whether what follows the samples of a WAV file is more than its chunks and tags: a second file,
/// or samples that a recorder never entered in its header.
bool may_be_sound(std::string_view tail, bool big_endian) {
  while (tail.size() > io::most_harmless_junk) {
    if (io::container_of(tail)) return true;
    std::size_t size = io::filler_size(tail);
    if (size == 0) {
      if (!std::ranges::all_of(tail.substr(0, 4), [](unsigned char c) { return std::isprint(c); }))
        return true;
      size = 8 + (big_endian ? io::big_endian : io::little_endian)(tail, 4, 4);
    }
    tail.remove_prefix(std::min(size, tail.size()));
  }
  return false;
}

/// Leaves out the bytes that are no samples, unless sound would be lost with them.
class SamplesOnly : public Restorer {
 public:
  explicit SamplesOnly(const PcmFormat& format) : format_(format) {}

  void put_frames(std::string_view bytes) final {
    has_frames_ = true;
    const std::size_t step = block * format_.frame_bytes();
    for (std::size_t at = 0; at < bytes.size(); at += step)
      put_samples(format_.samples_in(std::string(bytes.substr(at, step))));
  }

  void put_other(std::string_view bytes) final {
    if (!std::exchange(has_frames_, false)) return;
    if (!may_be_sound(bytes, format_.origin == PcmFormat::Origin::big_endian_wav)) return;
    refuse({},
           "more sound seems to follow the samples that this WAV file's header counts, as when "
           "files are joined; decompress it to a .wav file, which keeps every byte");
  }

 protected:
  static constexpr std::size_t block = 1024;
  virtual void put_samples(const std::vector<double>& samples) = 0;

  PcmFormat format_;

 private:
  bool has_frames_ = false;  ///< since the last other bytes
};

class Converted final : public SamplesOnly {
 public:
  Converted(OutputFile& file, const io::AudioFormat& wanted, const PcmFormat& format)
      : SamplesOnly(format), writer_(io::make_audio_writer(file, wanted, block)) {}

  void close() override { writer_->close(); }

 private:
  void put_samples(const std::vector<double>& samples) override { writer_->write(samples); }

  std::unique_ptr<io::AudioWriter> writer_;
};

class InMemory final : public SamplesOnly {
 public:
  InMemory(Sound& sound, const PcmFormat& format) : SamplesOnly(format), samples_(sound.samples) {
    sound = {{}, format.channels, format.rate, format.bits()};
  }

 private:
  void put_samples(const std::vector<double>& samples) override {
    const auto more = format_.integers_of(samples);
    samples_.append_range(more);
  }

  std::vector<std::int32_t>& samples_;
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
