#include "framework/io/sound/wav_reader.hpp"

#include <cmath>
#include <cstring>

#include "framework/io/raw_reader.hpp"

namespace foreflow::io {
namespace {

constexpr std::size_t longest_header = 64 << 20;

template <class Integer>
std::size_t field(std::string_view bytes, std::size_t offset) {
  Integer value = 0;
  if (offset + sizeof value <= bytes.size()) std::memcpy(&value, &bytes[offset], sizeof value);
  return value;
}

struct Format {
  explicit Format(std::string_view chunk)
      : tag(field<std::uint16_t>(chunk, 0)),
        channels(field<std::uint16_t>(chunk, 2)),
        rate(field<std::uint32_t>(chunk, 4)),
        frame_bytes(field<std::uint16_t>(chunk, 12)),
        bits(field<std::uint16_t>(chunk, 14)),
        valid_bits(bits) {
    if (tag != 0xFFFE) return;  // WAVE_FORMAT_EXTENSIBLE
    tag = field<std::uint16_t>(chunk, 24);
    if (const std::size_t valid = field<std::uint16_t>(chunk, 18)) valid_bits = valid;
  }

  [[nodiscard]] std::optional<Encoding> encoding() const {
    constexpr std::array integers{Encoding::u8, Encoding::s16, Encoding::s24, Encoding::s32};
    if (tag == 1 && bits >= 1 && bits <= 32) return integers[(bits - 1) / 8];
    if (tag == 3 && (bits == 32 || bits == 64)) return bits == 32 ? Encoding::f32 : Encoding::f64;
    return std::nullopt;
  }

  std::size_t tag, channels, rate, frame_bytes, bits, valid_bits;
};

/// 24 bits in 4 bytes belong at the top. Some writers put them at the bottom, under the same
/// header.
class PaddedReader final : public RawReader {
 public:
  PaddedReader(ByteSource bytes, std::size_t channel_count, std::optional<std::size_t> promised,
               std::string name)
      : RawReader(std::move(bytes), Encoding::s32, channel_count, promised),
        name_(std::move(name)) {}

  std::optional<std::size_t> read(std::span<double> samples) override {
    const auto count = RawReader::read(samples);
    for (const double sample : samples.first(count.value_or(0) * channels)) {
      if (sample * 0x1p23 == std::floor(sample * 0x1p23)) continue;
      refuse({name_},
             "its 24-bit samples are padded to 4 bytes, but the padding is not zero, so "
             "their level is ambiguous; save it again as plain 24-bit or 32-bit WAV");
    }
    return count;
  }

 private:
  std::string name_;
};

/// A writer that could not go back to its header leaves 0 or a huge number there.
bool is_real_length(std::size_t declared, std::size_t riff_size,
                    std::optional<std::size_t> file_size) {
  constexpr std::size_t two_gib = std::size_t{1} << 31;
  constexpr std::size_t slack = 1 << 16;
  if (file_size == riff_size + 8) return true;
  if (file_size > (2 * two_gib) + slack) return false;
  return declared != 0 && (declared + slack - 1) % two_gib >= slack;
}

/// What the chunks before the samples say.
struct Header {
  std::optional<Format> format;
  std::size_t size = 0;
  std::optional<std::size_t> data_size;  ///< if the writer knew it
};

/// Consumes nothing.
std::optional<Header> peek_header(ByteSource& bytes) {
  const auto text = [&](std::size_t offset) { return bytes.buffered().substr(offset, 4); };
  if (!bytes.require(12) || text(8) != "WAVE") return std::nullopt;
  const bool rf64 = text(0) == "RF64";
  if (text(0) != "RIFF" && !rf64) return std::nullopt;

  Header header;
  std::size_t long_size = 0;
  std::size_t size = 0;
  std::size_t offset = 12;
  for (;; offset += 8 + size + (size % 2)) {
    if (offset > longest_header || !bytes.require(offset + 8)) return std::nullopt;
    size = field<std::uint32_t>(bytes.buffered(), offset + 4);
    if (text(offset) == "data") break;
    if (size > longest_header || !bytes.require(offset + 8 + size)) return std::nullopt;
    const std::string_view chunk = bytes.buffered().substr(offset + 8, size);
    if (text(offset) == "fmt ") header.format.emplace(chunk);
    if (text(offset) == "ds64") long_size = field<std::uint64_t>(chunk, 8);
  }
  header.size = offset + 8;
  if (rf64 && long_size != 0) header.data_size = long_size;
  if (!rf64 && is_real_length(size, field<std::uint32_t>(bytes.buffered(), 4), bytes.size())) {
    header.data_size = size;
  }
  return header;
}

}  // namespace

std::unique_ptr<FrameReader> open_plain_wav(ByteSource& bytes) {
  const std::optional<Header> header = peek_header(bytes);
  if (!header) return nullptr;
  const std::optional<Format>& format = header->format;
  const auto encoding = format ? format->encoding() : std::nullopt;
  if (!format || !encoding || format->channels == 0 || format->rate == 0) return nullptr;
  if (format->frame_bytes != format->channels * bytes_per_sample(*encoding)) {
    refuse({bytes.name()},
           "its header gives {} bytes to a frame of {} {}-bit samples, so their "
           "padding is ambiguous; save it again as plain PCM WAV",
           format->frame_bytes, format->channels, format->bits);
  }

  std::optional<std::size_t> frames;
  if (header->data_size) frames = *header->data_size / format->frame_bytes;
  bytes.consume(header->size);
  const std::string name = bytes.name();
  std::unique_ptr<FrameReader> reader =
      encoding == Encoding::s32 && format->valid_bits <= 24
          ? std::make_unique<PaddedReader>(std::move(bytes), format->channels, frames, name)
          : std::make_unique<RawReader>(std::move(bytes), *encoding, format->channels, frames);
  reader->rate = static_cast<double>(format->rate);
  return reader;
}

}  // namespace foreflow::io
