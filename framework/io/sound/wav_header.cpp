#include "framework/io/sound/wav_header.hpp"

#include "framework/io/byte_order.hpp"

namespace foreflow::io {
namespace {

WavFormat format_in(std::string_view chunk, decltype(&little_endian) field) {
  WavFormat format{field(chunk, 0, 2),  field(chunk, 2, 2),  field(chunk, 4, 4),
                   field(chunk, 12, 2), field(chunk, 14, 2), field(chunk, 14, 2)};
  if (format.tag != WavFormat::extensible) return format;
  format.tag = field(chunk, 24, 4) & 0xFFFF;
  if (const std::size_t valid = field(chunk, 18, 2)) format.valid_bits = valid;
  return format;
}

}  // namespace

std::optional<WavFormat> peek_wav_header(ByteSource& bytes, PcmLayout& layout) {
  layout.big_endian = bytes.peek(4).starts_with("RIFX");
  const auto field = layout.big_endian ? big_endian : little_endian;
  std::optional<WavFormat> format;
  std::string long_sizes;
  std::size_t size = 0;
  for (std::size_t at = 12; at <= longest_header; at += 8 + size + (size % 2)) {
    const std::string_view header = bytes.peek(at + 8);
    if (header.size() < at + 8) break;
    const std::string name(header.substr(at, 4));
    size = field(header, at + 4, 4);
    if (name == "data") {
      layout.header_size = at + 8;
      layout.file_size = 8 + field(header, 4, 4);
      if (!header.starts_with("RF64")) {
        layout.data_size = real_size(size, layout.file_size, bytes);
      } else if (const std::size_t long_size = field(long_sizes, 8, 8)) {
        layout.file_size = 8 + field(long_sizes, 0, 8);
        layout.data_size = long_size;
      }
      return format;
    }
    if (size > longest_header) break;
    const std::string_view chunk = bytes.peek(at + 8 + size).substr(at + 8, size);
    if (name == "fmt ") format = format_in(chunk, field);
    if (name == "ds64") long_sizes = chunk;
  }
  return std::nullopt;
}

}  // namespace foreflow::io
