#pragma once

#include <array>
#include <optional>

#include "framework/io/sound/audio_writer.hpp"

namespace foreflow::io {

/// The header of a WAV, AIFF or AU file. Its size does not depend on the length of the sound.
class PcmHeader {
 public:
  /// The most that AIFF holds, which is also SoX's placeholder for an unknown length.
  static constexpr std::uint64_t most_aiff_bytes = 0x7F000000;

  /// A pipe has no `data_bytes`.
  PcmHeader(const AudioFormat& format, std::optional<std::uint64_t> data_bytes);

  [[nodiscard]] std::string_view bytes() const { return {bytes_.data(), size_}; }

 private:
  void wav(const AudioFormat& format, std::optional<std::uint64_t> data_bytes);
  void aiff(const AudioFormat& format, std::uint64_t data_bytes);
  void au(const AudioFormat& format, std::uint64_t data_bytes);
  void text(std::string_view letters);
  void number(std::uint64_t value, std::size_t size);

  std::array<char, 96> bytes_{};
  std::size_t size_ = 0;
  bool big_endian_;
};

}  // namespace foreflow::io
