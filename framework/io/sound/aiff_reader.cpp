#include <cmath>

#include "framework/base/text.hpp"
#include "framework/io/byte_order.hpp"
#include "framework/io/sound/decoders.hpp"
#include "framework/io/sound/pcm_reader.hpp"

namespace foreflow::io {
namespace {

/// From the `COMM` chunk. Nothing if the samples are compressed.
std::optional<PcmLayout> layout_of(std::string_view common) {
  const std::string type = common.size() >= 22 ? lower_case(common.substr(18, 4)) : "none";
  const std::size_t bits = big_endian(common, 6, 2);
  PcmLayout layout;
  layout.channels = big_endian(common, 0, 2);
  layout.rate = std::ldexp(static_cast<double>(big_endian(common, 10, 8)),  // an 80-bit float
                           static_cast<int>(big_endian(common, 8, 2)) - 16383 - 63);
  layout.rate = std::floor(layout.rate);  // as other programs do
  layout.big_endian = type != "sowt";
  if (type == "fl32" || type == "fl64") {
    layout.encoding = type == "fl32" ? Encoding::f32 : Encoding::f64;
  } else if (type == "alaw" || type == "ulaw") {
    layout.byte = type == "alaw" ? PcmLayout::Byte::a_law : PcmLayout::Byte::mu_law;
  } else if ((type == "none" || type == "twos" || type == "sowt") && bits >= 1 && bits <= 32) {
    layout.encoding = integer_encoding(bits);
    layout.byte = PcmLayout::Byte::twos_complement;
  } else {
    return std::nullopt;
  }
  return layout;
}

}  // namespace

std::unique_ptr<FrameReader> open_aiff(ByteSource& bytes) {
  std::optional<PcmLayout> layout;
  std::size_t declared_frames = 0;
  std::size_t size = 0;
  for (std::size_t at = 12; at <= longest_header; at += 8 + size + (size % 2)) {
    const std::string_view header = bytes.peek(at + 16);
    if (header.size() < at + 16) break;
    size = big_endian(header, at + 4, 4);
    if (has_text(header, at, "SSND")) {
      if (!layout) break;
      layout->header_size = at + 16 + big_endian(header, at + 8, 4);
      layout->file_size = 8 + big_endian(header, 4, 4);
      layout->data_size =
          real_size(declared_frames * layout->channels * bytes_per_sample(layout->encoding),
                    layout->file_size, bytes);
      return open_pcm(bytes, *layout);
    }
    if (has_text(header, at, "COMM") && size <= longest_header) {
      const std::string_view common = bytes.peek(at + 8 + size).substr(at + 8, size);
      layout = layout_of(common);
      declared_frames = big_endian(common, 2, 4);
    }
  }
  return nullptr;
}

}  // namespace foreflow::io
