#include "framework/io/sound/pcm_header.hpp"

#include <algorithm>
#include <bit>

namespace foreflow::io {
namespace {

constexpr std::uint64_t unknown = 0xFFFFFFFF;

}  // namespace

PcmHeader::PcmHeader(const AudioFormat& format, std::optional<std::uint64_t> data_bytes)
    : big_endian_(format.extension != ".wav") {
  if (format.extension == ".aiff") {
    aiff(format, data_bytes.value_or(most_aiff_bytes));
  } else if (format.extension == ".au") {
    au(format, data_bytes.value_or(unknown));
  } else {
    wav(format, data_bytes);
  }
}

void PcmHeader::wav(const AudioFormat& format, std::optional<std::uint64_t> data_bytes) {
  const bool floating = is_floating(format.encoding);
  const std::uint64_t data = data_bytes.value_or(0);
  const std::uint64_t riff = (floating ? 86 : 72) + data + (data % 2);
  const std::size_t sample_bytes = bytes_per_sample(format.encoding);
  const std::size_t frame_bytes = format.channels * sample_bytes;
  const auto rate = static_cast<std::uint64_t>(format.rate);
  const bool large = riff >= unknown;
  const bool fits = data_bytes && !large;

  text(large ? "RF64" : "RIFF");
  number(fits ? riff : unknown, 4);
  text("WAVE");
  text(large ? "ds64" : "JUNK");  // readers skip the room that is kept for the long sizes
  number(28, 4);
  number(riff, 8);
  number(data, 8);
  number(data / frame_bytes, 8);
  number(0, 4);
  text("fmt ");
  number(floating ? 18 : 16, 4);
  number(floating ? 3 : 1, 2);
  number(format.channels, 2);
  number(rate, 4);
  number(rate * frame_bytes, 4);
  number(frame_bytes, 2);
  number(8 * sample_bytes, 2);
  if (floating) {  // All but integer PCM must state the size of an extension, and count the frames.
    number(0, 2);
    text("fact");
    number(4, 4);
    number(fits ? data / frame_bytes : unknown, 4);
  }
  text("data");
  number(fits ? data : unknown, 4);
}

void PcmHeader::aiff(const AudioFormat& format, std::uint64_t data_bytes) {
  const bool floating = is_floating(format.encoding);
  const std::size_t sample_bytes = bytes_per_sample(format.encoding);
  const auto rate = static_cast<std::uint64_t>(format.rate);

  text("FORM");
  number((floating ? 64 : 46) + data_bytes + (data_bytes % 2), 4);
  text(floating ? "AIFC" : "AIFF");
  if (floating) {
    text("FVER");
    number(4, 4);
    number(0xA2805140, 4);  // the one version of AIFF-C
  }
  text("COMM");
  number(floating ? 24 : 18, 4);
  number(format.channels, 2);
  number(data_bytes / (format.channels * sample_bytes), 4);
  number(8 * sample_bytes, 2);
  number(16383 + 63 - std::countl_zero(rate), 2);  // an 80-bit float
  number(rate << std::countl_zero(rate), 8);
  if (floating) {
    text(format.encoding == Encoding::f32 ? "fl32" : "fl64");
    number(0, 2);  // an empty name
  }
  text("SSND");
  number(8 + data_bytes, 4);
  number(0, 8);  // no offset and no block size
}

void PcmHeader::au(const AudioFormat& format, std::uint64_t data_bytes) {
  const std::size_t sample_bytes = bytes_per_sample(format.encoding);
  text(".snd");
  number(32, 4);
  number(std::min(data_bytes, unknown), 4);
  number(is_floating(format.encoding) ? 5 + (sample_bytes / 4) : 1 + sample_bytes, 4);
  number(static_cast<std::uint64_t>(format.rate), 4);
  number(format.channels, 4);
  number(0, 8);  // an empty annotation
}

void PcmHeader::text(std::string_view letters) {
  for (const char letter : letters) bytes_[size_++] = letter;
}

void PcmHeader::number(std::uint64_t value, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) {
    bytes_[size_++] = static_cast<char>(value >> (8 * (big_endian_ ? size - 1 - i : i)));
  }
}

}  // namespace foreflow::io
