#pragma once

#include "framework/io/byte_source.hpp"
#include "framework/io/frame_reader.hpp"

namespace foreflow::io {

/// What the header of a WAV, AIFF or AU file says.
struct PcmLayout {
  /// The meanings of a sample of one byte.
  enum class Byte : std::uint8_t { offset_binary, twos_complement, a_law, mu_law };

  Encoding encoding = Encoding::u8;
  Byte byte = Byte::offset_binary;
  bool big_endian = false;
  bool padded = false;  ///< 24 bits in 4 bytes
  std::size_t channels = 0;
  double rate = 0;
  std::size_t header_size = 0;
  std::optional<std::size_t> data_size;  ///< if the writer knew it
  std::size_t file_size = 0;
};

/// Beyond this, a header is taken to be damaged.
inline constexpr std::size_t longest_header = 64 << 20;

/// The smallest that holds from 1 to 32 bits.
Encoding integer_encoding(std::size_t bits);

/// Whether a size is what a writer leaves when it cannot go back to its header.
bool is_placeholder(std::size_t size);

/// The size declared for the samples of the file that `bytes` starts with, if it can be believed.
std::optional<std::size_t> real_size(std::size_t declared, std::size_t declared_file_size,
                                     const ByteSource& bytes);

std::string truncation_warning(const std::string& name, std::size_t promised_frames,
                               std::size_t frames);

/// Consumes the header. Without a `data_size`, it reads to the end or to the next such header.
std::unique_ptr<FrameReader> open_pcm(ByteSource& bytes, const PcmLayout& layout);

}  // namespace foreflow::io
