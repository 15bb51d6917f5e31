#pragma once

#include "framework/io/sound/pcm_reader.hpp"

namespace foreflow::lossless {

/// How the bytes of frames stand for integers. As in WAV, a sample of one byte has an offset of
/// 128.
struct PcmFormat {
  static constexpr std::size_t most_channels = 65535;

  /// Of a WAV file every byte is kept, and of other sound only the samples.
  enum class Origin : std::uint8_t { other, wav, big_endian_wav };

  [[nodiscard]] std::size_t bits() const { return 8 * sample_bytes; }
  [[nodiscard]] double full_scale() const {
    return static_cast<double>(std::uint64_t{1} << (bits() - 1));
  }
  [[nodiscard]] std::size_t frame_bytes() const { return channels * sample_bytes; }
  [[nodiscard]] io::Encoding encoding() const { return io::integer_encoding(bits()); }

  /// Full scale is 1.
  [[nodiscard]] std::vector<double> samples_in(std::string bytes) const;
  /// The other way, to the nearest.
  [[nodiscard]] std::string bytes_of(std::span<const double> samples) const;
  /// Full scale is `full_scale()`.
  [[nodiscard]] std::vector<std::int32_t> integers_of(std::span<const double> samples) const;

  std::size_t channels = 1;
  std::size_t rate = 0;
  std::size_t sample_bytes = 2;
  Origin origin = Origin::other;
};

}  // namespace foreflow::lossless
