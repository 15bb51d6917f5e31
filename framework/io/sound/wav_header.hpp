#pragma once

#include "framework/io/sound/pcm_reader.hpp"

namespace foreflow::io {

/// What the `fmt ` chunk of a WAV file says.
struct WavFormat {
  enum Tag : std::uint16_t {
    pcm = 1,
    ieee_float = 3,
    a_law = 6,
    mu_law = 7,
    mpeg = 0x50,
    mp3 = 0x55,
    extensible = 0xFFFE
  };

  std::size_t tag, channels, rate, frame_bytes, bits, valid_bits;
};

/// Goes through the chunks before the samples of a RIFF, RIFX or RF64 file, and consumes nothing.
/// Notes the sizes and the byte order in `layout`. May throw `Stalled`.
std::optional<WavFormat> peek_wav_header(ByteSource& bytes, PcmLayout& layout);

}  // namespace foreflow::io
