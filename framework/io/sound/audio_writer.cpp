#include "framework/io/sound/audio_writer.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "framework/base/text.hpp"
#include "framework/io/sound/encoders.hpp"

namespace foreflow::io {
namespace {

struct FileType {
  enum class Coding : std::uint8_t { pcm, lossless, lossy };
  std::string_view extension;
  Coding coding;
  std::size_t most_channels;
  std::string_view rates;
};

constexpr std::string_view any_rate = "a whole number of Hz, and less than 4 GiB a second";
constexpr std::array<FileType, 7> file_types{{
    {".aiff", FileType::Coding::pcm, 1024, any_rate},
    {".au", FileType::Coding::pcm, 1024, any_rate},
    {".flac", FileType::Coding::lossless, 8, "a whole number up to 65535 Hz, or tens up to 655350"},
    {".mp3", FileType::Coding::lossy, 2,
     "8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100 or 48000 Hz"},
    {".ogg", FileType::Coding::lossy, 255, "a whole number up to 200000 Hz"},
    {".opus", FileType::Coding::lossy, 255, "8000, 12000, 16000, 24000 or 48000 Hz"},
    {".wav", FileType::Coding::pcm, 1024, any_rate},
}};

const FileType* type_of(std::string_view extension) {
  const auto* found = std::ranges::find(file_types, extension, &FileType::extension);
  return found == file_types.end() ? nullptr : found;
}

bool is_coded(std::string_view extension, FileType::Coding coding) {
  const FileType* type = type_of(extension);
  return type && type->coding == coding;
}

}  // namespace

bool is_lossy(std::string_view extension) {
  return is_coded(extension, FileType::Coding::lossy);
}

Encoding encoding_for(Precision precision, std::string_view extension) {
  if (extension == ".flac") precision = {std::min(precision.bits, 24), false};
  return precision.encoding();
}

void check_format(const AudioFormat& format, const Location& where) {
  const FileType* type = type_of(format.extension);
  if (!type) {
    std::vector<std::string> known;
    known.reserve(file_types.size());
    for (const FileType& each : file_types) known.emplace_back(each.extension);
    refuse(where, "cannot write a {} file; {}", quote(format.extension),
           suggest(format.extension, known));
  }
  if (format.channels > type->most_channels) {
    refuse(where, "a {} file cannot hold {} channels; its limit is {}", format.extension,
           format.channels, type->most_channels);
  }
  if (encoding_for(Precision::of(format.encoding), format.extension) != format.encoding) {
    refuse(where, "a {} file cannot hold this 'format'; use s16 or s24", format.extension);
  }
  const auto frame_bytes = static_cast<double>(format.channels * bytes_per_sample(format.encoding));
  if (format.rate != std::floor(format.rate) || format.rate * frame_bytes >= 0x1p32 ||
      (type->coding != FileType::Coding::pcm && !can_compress(format))) {
    refuse(where, "a {} file cannot hold sound at {} Hz; resample it with a 'rate' of {}",
           format.extension, format.rate, type->rates);
  }
}

std::unique_ptr<AudioWriter> make_audio_writer(OutputFile& file, const AudioFormat& format,
                                               std::size_t block) {
  return is_coded(format.extension, FileType::Coding::pcm) ? make_pcm_writer(file, format, block)
                                                           : make_compressed_writer(file, format);
}

}  // namespace foreflow::io
