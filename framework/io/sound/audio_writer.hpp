#pragma once

#include <memory>

#include "framework/io/encoding.hpp"
#include "framework/io/output_file.hpp"

namespace foreflow::io {

struct AudioFormat {
  std::string extension;  ///< in lower case, with its dot
  Encoding encoding;
  std::size_t channels;
  double rate;
};

/// Puts frames into a sound file, which may be a pipe.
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

/// Whether such a file ignores the `encoding`.
bool is_lossy(std::string_view extension);

/// The encoding that keeps the most of `precision` in such a file.
Encoding encoding_for(Precision precision, std::string_view extension);

/// Refuses a format that cannot be written.
void check_format(const AudioFormat& format, const Location& where);

/// `block` is the most frames in one `write`.
std::unique_ptr<AudioWriter> make_audio_writer(OutputFile& file, const AudioFormat& format,
                                               std::size_t block);

}  // namespace foreflow::io
