#include "framework/io/mpeg_frame.hpp"
#include "framework/io/sound/decoders.hpp"
#include "framework/io/sound/wav_header.hpp"

namespace foreflow::io {
namespace {

std::optional<Encoding> encoding_of(const WavFormat& format) {
  const auto [tag, bits] = std::pair(format.tag, format.bits);
  if (tag == WavFormat::pcm && bits >= 1 && bits <= 32) return integer_encoding(bits);
  if (tag == WavFormat::ieee_float && bits == 32) return Encoding::f32;
  if (tag == WavFormat::ieee_float && bits == 64) return Encoding::f64;
  if (tag == WavFormat::a_law || tag == WavFormat::mu_law) return Encoding::u8;
  return std::nullopt;
}

}  // namespace

std::unique_ptr<FrameReader> open_wav(ByteSource& bytes) {
  PcmLayout layout;
  const std::optional<WavFormat> format = peek_wav_header(bytes, layout);
  if (!format) return nullptr;
  if ((format->tag == WavFormat::mpeg || format->tag == WavFormat::mp3) &&
      MpegFrame::at(
          bytes.peek(layout.header_size + MpegFrame::longest).substr(layout.header_size))) {
    bytes.consume(layout.header_size);
    return open_mpeg(bytes);
  }
  const std::optional<Encoding> encoding = encoding_of(*format);
  if (!encoding) return nullptr;
  if (format->channels > 0 &&
      format->frame_bytes != format->channels * bytes_per_sample(*encoding)) {
    refuse({bytes.name()},
           "its header gives {} bytes to a frame of {} {}-bit samples, so their "
           "padding is ambiguous; save it again as plain PCM WAV",
           format->frame_bytes, format->channels, format->bits);
  }
  layout.encoding = *encoding;
  if (format->tag == WavFormat::a_law) layout.byte = PcmLayout::Byte::a_law;
  if (format->tag == WavFormat::mu_law) layout.byte = PcmLayout::Byte::mu_law;
  layout.padded = encoding == Encoding::s32 && format->valid_bits <= 24;
  layout.channels = format->channels;
  layout.rate = static_cast<double>(format->rate);
  return open_pcm(bytes, layout);
}

}  // namespace foreflow::io
