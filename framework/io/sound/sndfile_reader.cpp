#include <fcntl.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "framework/io/sound/decoders.hpp"
#include "framework/io/sound/pcm_reader.hpp"
#include "framework/io/sound/sndfile_handle.hpp"
#include "framework/io/sound_signature.hpp"
#include "framework/node/port.hpp"

namespace foreflow::io {
namespace {

Precision precision_of(int format) {
  switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_DOUBLE:
      return Precision::of(Encoding::f64);
    case SF_FORMAT_FLOAT:
      return Precision::of(Encoding::f32);
    case SF_FORMAT_PCM_32:
    case SF_FORMAT_ALAC_32:
      return Precision::of(Encoding::s32);
    case SF_FORMAT_PCM_24:
    case SF_FORMAT_ALAC_20:
    case SF_FORMAT_ALAC_24:
    case SF_FORMAT_DWVW_24:
      return Precision::of(Encoding::s24);
    case SF_FORMAT_PCM_S8:
    case SF_FORMAT_PCM_U8:
    case SF_FORMAT_DPCM_8:
      return Precision::of(Encoding::u8);
    case SF_FORMAT_PCM_16:
    case SF_FORMAT_DPCM_16:
    case SF_FORMAT_ALAC_16:
    case SF_FORMAT_DWVW_12:
    case SF_FORMAT_DWVW_16:
      return Precision::of(Encoding::s16);
    default:
      return {};
  }
}

/// libsndfile would read the first alone, or take the header of the second for samples.
void refuse_joined_files(const Descriptor& file, const std::string& name) {
  ByteSource bytes(Descriptor(fcntl(file.get(), F_DUPFD_CLOEXEC, 0)), name);
  const std::string magic(bytes.peek(4).substr(0, 4));
  bytes.consume(1);
  for (auto next = bytes.peek(signature_size); next.size() >= signature_size;
       next = bytes.peek(signature_size)) {
    if (next.starts_with(magic) &&
        container_of(next).value_or(Container::mpeg) != Container::mpeg) {
      refuse({name},
             "a second file begins at byte {}, and files in this format cannot be joined; read "
             "them one by one",
             bytes.consumed());
    }
    bytes.consume(std::min(next.find(magic, 1), next.size() - magic.size()));
  }
  lseek(file.get(), 0, SEEK_SET);
}

class SndfileReader final : public BlockDecoder {
 public:
  explicit SndfileReader(ByteSource& bytes) : BlockDecoder(bytes) {
    const Descriptor descriptor = bytes.whole_file();
    refuse_joined_files(descriptor, bytes.name());
    SF_INFO info{};
    std::string problem;
    file_ = open_sndfile(
        [&] {
          // It gets a copy, because on failure it closes the descriptor even when told not to.
          return sf_open_fd(fcntl(descriptor.get(), F_DUPFD_CLOEXEC, 0), SFM_READ, &info, SF_TRUE);
        },
        problem);
    if (!file_) {
      refuse({bytes.name()}, "cannot read this as sound: {} Use WAV, FLAC, Ogg, MP3 or AIFF.",
             problem);
    }
    channels = static_cast<std::size_t>(info.channels);
    rate = info.samplerate;
    frames = info.frames;
    precision = precision_of(info.format);
    damaged_ = log_says_truncated();
  }

 private:
  bool decode() override {
    constexpr sf_count_t block = 1024;
    decoded_.resize(block * channels);
    const auto count =
        static_cast<std::size_t>(sf_readf_double(file_.get(), decoded_.data(), block));
    decoded_.resize(count * channels);
    std::ranges::transform(decoded_, decoded_.begin(), admit);
    total_ += count;
    if (sf_error(file_.get()) != SF_ERR_NO_ERROR || (count == 0 && total_ < frames))
      damaged_ = true;
    return count > 0;
  }

  /// For chunked formats, libsndfile shortens the length and says so only in its log, as in
  /// "data : 1000 (should be 600)".
  [[nodiscard]] bool log_says_truncated() const {
    std::array<char, 8192> log{};
    sf_command(file_.get(), SFC_GET_LOG_INFO, log.data(), log.size());
    std::istringstream lines(log.data());
    for (std::string line; std::getline(lines, line);) {
      const auto has = [&](const char* text) { return line.contains(text); };
      // Of a W64 file it checks only the whole, "riff".
      if (has("(should be") && (line.starts_with("data") || line.starts_with("riff") ||
                                has("SSND") || has("Data Size"))) {
        std::int64_t declared = 0;
        std::istringstream(line.substr(line.find(':') + 1)) >> declared;
        return !is_placeholder(static_cast<std::uint32_t>(declared));
      }
    }
    return false;
  }

  SndfileHandle file_{nullptr, sf_close};
  std::size_t total_ = 0;
};

}  // namespace

std::unique_ptr<FrameReader> open_with_sndfile(ByteSource& bytes) {
  return std::make_unique<SndfileReader>(bytes);
}

}  // namespace foreflow::io
