#include <array>

#include "framework/io/byte_order.hpp"
#include "framework/io/sound/decoders.hpp"
#include "framework/io/sound/pcm_reader.hpp"

namespace foreflow::io {

std::unique_ptr<FrameReader> open_au(ByteSource& bytes) {
  constexpr std::size_t fields_size = 24;
  constexpr std::size_t mu_law = 1;
  constexpr std::size_t first_linear = 2;
  constexpr std::size_t a_law = 27;
  constexpr std::array linear{Encoding::u8,  Encoding::s16, Encoding::s24,
                              Encoding::s32, Encoding::f32, Encoding::f64};
  const std::string_view header = bytes.peek(fields_size);
  const std::size_t code = big_endian(header, 12, 4);
  PcmLayout layout;
  if (code == mu_law || code == a_law) {
    layout.byte = code == a_law ? PcmLayout::Byte::a_law : PcmLayout::Byte::mu_law;
  } else if (code - first_linear < linear.size()) {
    layout.encoding = linear[code - first_linear];
    layout.byte = PcmLayout::Byte::twos_complement;
  } else {
    return nullptr;
  }
  const std::size_t declared = big_endian(header, 8, 4);
  layout.big_endian = true;
  layout.header_size = std::max<std::size_t>(big_endian(header, 4, 4), fields_size);
  layout.file_size = layout.header_size + declared;
  layout.data_size = real_size(declared, layout.file_size, bytes);
  layout.rate = static_cast<double>(big_endian(header, 16, 4));
  layout.channels = big_endian(header, 20, 4);
  return open_pcm(bytes, layout);
}

}  // namespace foreflow::io
