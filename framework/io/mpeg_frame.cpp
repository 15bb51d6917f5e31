#include "framework/io/mpeg_frame.hpp"

#include <array>

#include "framework/io/byte_order.hpp"

namespace foreflow::io {
namespace {

/// In kbit/s: the three layers of MPEG-1, then layer I and the other two of MPEG-2 and 2.5.
constexpr std::array<std::array<std::size_t, 15>, 5> bit_rates{{
    {0, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448},
    {0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384},
    {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},
    {0, 32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256},
    {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
}};

std::size_t distance_to_next_header(std::string_view bytes) {
  constexpr std::uint64_t constant_bits = 0xFFFFFCC0;
  const std::uint64_t header = big_endian(bytes, 0, 4);
  for (std::size_t at = 4; at <= MpegFrame::longest && at < bytes.size(); ++at) {
    if (((big_endian(bytes, at, 4) ^ header) & constant_bits) == 0) return at;
  }
  return 0;
}

}  // namespace

std::optional<MpegFrame> MpegFrame::at(std::string_view bytes) {
  const std::uint64_t header = big_endian(bytes, 0, 4);
  const auto bits = [&](int lowest, int count) { return (header >> lowest) % (1U << count); };
  const std::size_t version = bits(19, 2);  // MPEG-2.5, none, MPEG-2, MPEG-1
  const std::size_t layer = 4 - bits(17, 2);
  const std::size_t bit_rate_index = bits(12, 4);
  const std::size_t rate_index = bits(10, 2);
  const bool free_format = bit_rate_index == 0;
  if (bits(21, 11) != 0x7FF || version == 1 || layer == 4 || bit_rate_index == 15 ||
      rate_index == 3 || (free_format && layer != 3)) {
    return std::nullopt;
  }

  constexpr std::array<std::size_t, 3> rates{44100, 48000, 32000};
  constexpr std::array<std::size_t, 4> divisors{4, 0, 2, 1};
  const bool mpeg1 = version == 3;
  const std::array<std::size_t, 3> samples{384, 1152, mpeg1 ? 1152U : 576U};
  MpegFrame frame{layer, rates[rate_index] / divisors[version], bits(6, 2) == 3 ? 1U : 2U,
                  samples[layer - 1], 0};
  const std::size_t bit_rate =
      1000 * bit_rates[mpeg1 ? layer - 1 : 3 + (layer / 2)][bit_rate_index];
  const std::size_t slot = layer == 1 ? 4 : 1;
  frame.size = free_format
                   ? distance_to_next_header(bytes)
                   : slot * ((frame.samples / 8 / slot * bit_rate / frame.rate) + bits(9, 1));
  return frame;
}

}  // namespace foreflow::io
