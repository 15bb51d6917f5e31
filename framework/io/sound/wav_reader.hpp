#pragma once

#include "framework/io/byte_source.hpp"
#include "framework/io/frame_reader.hpp"

namespace foreflow::io {

/// A reader for uncompressed WAV, or null, with `bytes` untouched, for anything else.
///
/// libsndfile reads the other formats. For this one it would stop at the made-up length in a piped
/// header, wait for whole blocks, and misread padded samples.
std::unique_ptr<FrameReader> open_plain_wav(ByteSource& bytes);

}  // namespace foreflow::io
