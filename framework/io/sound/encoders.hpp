#pragma once

#include "framework/io/sound/audio_writer.hpp"

namespace foreflow::io {

/// WAV, AIFF or AU that is valid after every `write`, and can go into a pipe. WAV becomes RF64 past
/// 4 GiB. libsndfile offers each of those, but not all in one file.
std::unique_ptr<AudioWriter> make_pcm_writer(OutputFile& file, const AudioFormat& format,
                                             std::size_t block);

/// FLAC, Vorbis, Opus or MP3.
std::unique_ptr<AudioWriter> make_compressed_writer(OutputFile& file, const AudioFormat& format);

/// Starts the codec to find out.
bool can_compress(const AudioFormat& format);

}  // namespace foreflow::io
