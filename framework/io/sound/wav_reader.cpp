#include <array>

#include "framework/io/byte_order.hpp"
#include "framework/io/mpeg_frame.hpp"
#include "framework/io/sound/decoders.hpp"
#include "framework/io/sound/pcm_reader.hpp"

namespace foreflow::io {
namespace {

/// The `fmt ` chunk.
struct Format {
  enum Tag : std::uint16_t {
    pcm = 1,
    ieee_float = 3,
    a_law = 6,
    mu_law = 7,
    mpeg = 0x50,
    mp3 = 0x55,
    extensible = 0xFFFE
  };

  explicit Format(std::string_view chunk)
      : tag(little_endian(chunk, 0, 2)),
        channels(little_endian(chunk, 2, 2)),
        rate(little_endian(chunk, 4, 4)),
        frame_bytes(little_endian(chunk, 12, 2)),
        bits(little_endian(chunk, 14, 2)),
        valid_bits(bits) {
    if (tag != extensible) return;
    tag = little_endian(chunk, 24, 2);
    if (const std::size_t valid = little_endian(chunk, 18, 2)) valid_bits = valid;
  }

  [[nodiscard]] std::optional<Encoding> encoding() const {
    constexpr std::array integers{Encoding::u8, Encoding::s16, Encoding::s24, Encoding::s32};
    if (tag == pcm && bits >= 1 && bits <= 32) return integers[(bits - 1) / 8];
    if (tag == ieee_float && bits == 32) return Encoding::f32;
    if (tag == ieee_float && bits == 64) return Encoding::f64;
    if (tag == a_law || tag == mu_law) return Encoding::u8;
    return std::nullopt;
  }

  std::size_t tag, channels, rate, frame_bytes, bits, valid_bits;
};

/// Goes through the chunks before the samples, and notes the sizes in `layout`.
std::optional<Format> peek_header(ByteSource& bytes, PcmLayout& layout) {
  std::optional<Format> format;
  std::string long_sizes;
  std::size_t size = 0;
  for (std::size_t at = 12; at <= longest_header; at += 8 + size + (size % 2)) {
    const std::string_view header = bytes.peek(at + 8);
    if (header.size() < at + 8) break;
    const std::string name(header.substr(at, 4));
    size = little_endian(header, at + 4, 4);
    if (name == "data") {
      layout.header_size = at + 8;
      layout.file_size = 8 + little_endian(header, 4, 4);
      if (!header.starts_with("RF64")) {
        layout.data_size = real_size(size, layout.file_size, bytes);
      } else if (const std::size_t long_size = little_endian(long_sizes, 8, 8)) {
        layout.file_size = 8 + little_endian(long_sizes, 0, 8);
        layout.data_size = long_size;
      }
      return format;
    }
    if (size > longest_header) break;
    const std::string_view chunk = bytes.peek(at + 8 + size).substr(at + 8, size);
    if (name == "fmt ") format.emplace(chunk);
    if (name == "ds64") long_sizes = chunk;
  }
  return std::nullopt;
}

}  // namespace

std::unique_ptr<FrameReader> open_wav(ByteSource& bytes) {
  PcmLayout layout;
  const std::optional<Format> format = peek_header(bytes, layout);
  if (!format) return nullptr;
  if ((format->tag == Format::mpeg || format->tag == Format::mp3) &&
      MpegFrame::at(
          bytes.peek(layout.header_size + MpegFrame::longest).substr(layout.header_size))) {
    bytes.consume(layout.header_size);
    return open_mpeg(bytes);
  }
  const std::optional<Encoding> encoding = format->encoding();
  if (!encoding) return nullptr;
  if (format->channels > 0 &&
      format->frame_bytes != format->channels * bytes_per_sample(*encoding)) {
    refuse({bytes.name()},
           "its header gives {} bytes to a frame of {} {}-bit samples, so their "
           "padding is ambiguous; save it again as plain PCM WAV",
           format->frame_bytes, format->channels, format->bits);
  }
  layout.encoding = *encoding;
  if (format->tag == Format::a_law) layout.byte = PcmLayout::Byte::a_law;
  if (format->tag == Format::mu_law) layout.byte = PcmLayout::Byte::mu_law;
  layout.padded = encoding == Encoding::s32 && format->valid_bits <= 24;
  layout.channels = format->channels;
  layout.rate = static_cast<double>(format->rate);
  return open_pcm(bytes, layout);
}

}  // namespace foreflow::io
