#pragma once

#include <array>
#include <memory>
#include <optional>

#include "framework/io/encoding.hpp"
#include "framework/io/output_file.hpp"

namespace foreflow::io {

struct AudioFormat {
  std::string extension;  ///< in lower case, with its dot
  Encoding encoding;
  std::size_t channels;
  double rate;
};

/// Puts frames into a sound file.
class AudioWriter {
 public:
  AudioWriter() = default;
  AudioWriter(const AudioWriter&) = delete;
  AudioWriter& operator=(const AudioWriter&) = delete;
  virtual ~AudioWriter() = default;

  virtual void write(std::span<const double> samples) = 0;
  virtual void close() = 0;
  [[nodiscard]] virtual const Clipper& clipper() const = 0;
};

/// Refuses a format that cannot be written.
void check_format(const AudioFormat& format, const Location& where);

/// WAV that is valid after every `write`, becomes RF64 past 4 GiB, and can go into a pipe.
/// libsndfile offers each of those, but not all in one file.
std::unique_ptr<AudioWriter> make_wav_writer(OutputFile& file, const AudioFormat& format,
                                             std::size_t block);

/// The header of such a file; a pipe has no `data_bytes`.
std::array<char, 80> wav_header(const AudioFormat& format, std::optional<std::uint64_t> data_bytes);

/// Any other format.
std::unique_ptr<AudioWriter> make_sndfile_writer(OutputFile& file, const AudioFormat& format);

}  // namespace foreflow::io
